/* Models of the functions that compare texts. */
#include "runtime/models/model.h"

#include <ctype.h>
#include <string.h>

/* Passes on `result`, after noting where the texts differ if they do. */
static int compared(int result, const void *a, const void *b, size_t limit, bool is_string,
                    bool any_case) {
  const uint8_t *x = a, *y = b;
  size_t i = 0;
  if (result) {
    while (i + 1 < limit && (x[i] || !is_string) &&
           (any_case ? tolower(x[i]) == tolower(y[i]) : x[i] == y[i]))
      i++;
    __byway_texts_differ((Comparison){x, y, limit, is_string}, i, __byway_context);
  }
  return result;
}

static bool is_stored(const uint8_t *bytes, size_t size) {
  uint32_t offset = __byway_origin(bytes);
  return offset != TRACE_NOWHERE && __byway_origin(bytes + size - 1) == offset + size - 1;
}

/* Either it is made from many bytes of the input, or it is long and no text: the library that
 * computed it may not be traced. */
static bool could_be_digest(const uint8_t *bytes, size_t size) {
  enum { SHORTEST_UNTRACED = 16 };
  NodeId first = __byway_load(bytes, 1);
  if (first)
    return tracer_node(first)->first < tracer_node(first)->last;
  for (size_t i = 0; size >= SHORTEST_UNTRACED && i < size; i++)
    if (!isascii(bytes[i]))
      return true;
  return false;
}

/* Returns the sign of `result`, traced as a comparison of the first words that differ. To the tool,
 * a digest is then a row of checksums. */
static int compared_digests(int result, const uint8_t *stored, const uint8_t *computed,
                            size_t size) {
  uint64_t word = 0;
  size_t step = size < sizeof word ? size : sizeof word, at = 0;
  while (result && at + step < size && memcmp(stored + at, computed + at, step) == 0)
    at = at + 2 * step < size ? at + step : size - step;
  memcpy(&word, computed + at, step);
  NodeId differs = __byway_apply(NODE_UCMP, 1, RELATION_LESS | RELATION_GREATER,
                                 __byway_load(stored + at, step), __byway_constant(word, 8 * step));
  model_return(__byway_resize(differs, 8 * sizeof result, result < 0));
  return (result > 0) - (result < 0);
}

/* Whether `text` is a string from the input of that size, and `other` a longer one. std::string
 * compares only as far as the shorter goes, which would hide the rest of the longer. */
static bool is_cut_short(const char *text, const char *other, size_t size) {
  if (!size || size >= TOKEN_LIMIT || __byway_origin(text) == TRACE_NOWHERE ||
      !__byway_readable(text + size, 1, text) || text[size])
    return false;
  size_t length = 0, room = __byway_readable(other, TOKEN_LIMIT, other);
  while (length < room && other[length] >= ' ' && other[length] <= '~')
    length++;
  return length > size && length < room && !other[length] && strlen(text) == size;
}

int MODEL(memcmp)(const void *a, const void *b, size_t size) {
  enum { SHORTEST_DIGEST = 4 };
  if (is_cut_short(a, b, size) || is_cut_short(b, a, size)) {
    compared(1, a, b, SIZE_MAX, true, false);
    return memcmp(a, b, size);
  }
  int result = compared(memcmp(a, b, size), a, b, size, false, false);
  if (size < SHORTEST_DIGEST || size > DIGEST_LIMIT)
    return result;
  if (is_stored(a, size) && could_be_digest(b, size))
    return compared_digests(result, a, b, size);
  if (is_stored(b, size) && could_be_digest(a, size))
    return compared_digests(result, b, a, size);
  return result;
}
SAME_MODEL(bcmp, memcmp);

int MODEL(strcmp)(const char *a, const char *b) {
  return compared(strcmp(a, b), a, b, SIZE_MAX, true, false);
}

int MODEL(strcoll)(const char *a, const char *b) {
  return compared(strcoll(a, b), a, b, SIZE_MAX, true, false);
}

int MODEL(strncmp)(const char *a, const char *b, size_t limit) {
  /* A limit that came from the input is the token's length, and hides the rest of the keyword. */
  size_t shown = model_argument(2, limit) ? SIZE_MAX : limit;
  return compared(strncmp(a, b, limit), a, b, shown, true, false);
}

int MODEL(strcasecmp)(const char *a, const char *b) {
  return compared(strcasecmp(a, b), a, b, SIZE_MAX, true, true);
}

int MODEL(strncasecmp)(const char *a, const char *b, size_t limit) {
  return compared(strncasecmp(a, b, limit), a, b, limit, true, true);
}
