/* Models of the functions that measure, search and split texts. */
#include "runtime/models/model.h"

#include <string.h>

/* The node for the length of a stretch, if it is one of the input. */
static NodeId length_of(const void *text, size_t length) {
  uint32_t offset = __byway_origin(text);
  if (offset == TRACE_NOWHERE ||
      (length && __byway_origin((const char *)text + length - 1) != offset + length - 1))
    return NODE_NONE;
  return __byway_leaf((Node){.op = NODE_LENGTH, .width = 64, .a = offset, .value = length});
}

size_t MODEL(strnlen)(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  model_return(limit ? length_of(text, length) : NODE_NONE);
  return length;
}

size_t MODEL(strlen)(const char *text) {
  return MODEL(strnlen)(text, SIZE_MAX);
}

/* Offers `wanted` as a token for the byte of the input at `place`. */
static void offer(const uint8_t *place, const void *wanted, size_t size, uint64_t context) {
  uint32_t offset = __byway_origin(place);
  if (offset != TRACE_NOWHERE)
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = offset, .size = (uint32_t)size},
                        wanted, size, context);
}

/* Offers a token at the start of a text and inside it, as either may matter. The two have contexts
 * of their own, so that a turn from one start to the next is a whole text. */
static void offer_within(const void *text, size_t size, const void *wanted, size_t wanted_size) {
  if (size > 0)
    offer(text, wanted, wanted_size, __byway_context);
  if (size > 1)
    offer((const uint8_t *)text + (size + 1) / 2, wanted, wanted_size, __byway_context + 2);
}

void __byway_searched(const void *text, size_t size, size_t found, const void *wanted,
                      size_t count) {
  enum { OFFER_LIMIT = 16 };
  for (size_t i = 0; i < count && i < OFFER_LIMIT; i++)
    offer_within(text, found < size ? found : size, (const uint8_t *)wanted + i, 1);
}

enum { SET_LIMIT = 96 };

/* Where a byte of the input is found in a set, as a table. That is a digit's value in base 64. */
static void return_place_in_set(const char *set, size_t size, int byte) {
  NodeId asked = __byway_resize(model_argument(1, byte), 8, false);
  if (!asked || size > SET_LIMIT || !size || __byway_origin(set) != TRACE_NOWHERE)
    return;
  uint64_t key = (uintptr_t)set * 0x9e3779b97f4a7c15 >> 8 ^ size;
  uint32_t number = __byway_table_find(key);
  if (number == TRACE_NOWHERE) {
    NodeTable table = {0};
    for (size_t i = size; i--;)
      table.entries[(uint8_t)set[i]] = (uintptr_t)(set + i);
    number = __byway_table_add(key, &table);
  }
  if (number != TRACE_NOWHERE) /* a pointer's shadow is its second part */
    __byway_results[1] = __byway_apply(NODE_TABLE, 64, 0, asked, number);
}

/* Either the text is the input, or the byte is, and the text is a set of bytes that it may be. */
static void *searched_for_byte(const void *found, const void *text, size_t size, int byte) {
  uint8_t wanted = (uint8_t)byte;
  __byway_searched(text, size, found ? (size_t)((const char *)found - (const char *)text) : size,
                   &wanted, 1);
  NodeId asked = __byway_resize(model_argument(1, byte), 8, false);
  for (size_t i = 0; asked && i < size && i < SET_LIMIT; i++)
    __byway_record(
        (Event){.kind = EVENT_HIDDEN_COMPARE, .node = asked, .a = ((const uint8_t *)text)[i]},
        __byway_context);
  return (void *)found;
}

void *MODEL(memchr)(const void *text, int byte, size_t size) {
  return_place_in_set(text, size, byte);
  return searched_for_byte(memchr(text, byte, size), text, size, byte);
}

void *MODEL(memrchr)(const void *text, int byte, size_t size) {
  return searched_for_byte(memrchr(text, byte, size), text, size, byte);
}

void *MODEL(rawmemchr)(const void *text, int byte) {
  const char *found = rawmemchr(text, byte);
  return searched_for_byte(found, text, (size_t)(found - (const char *)text), byte);
}

char *MODEL(strchr)(const char *text, int byte) {
  return_place_in_set(text, strlen(text) + 1, byte);
  return searched_for_byte(strchr(text, byte), text, strlen(text), byte);
}

char *MODEL(strrchr)(const char *text, int byte) {
  return searched_for_byte(strrchr(text, byte), text, strlen(text), byte);
}

char *MODEL(strchrnul)(const char *text, int byte) {
  return searched_for_byte(strchrnul(text, byte), text, strlen(text), byte);
}

static void *searched_for_text(const void *found, const void *text, size_t size, const void *wanted,
                               size_t wanted_size) {
  if (!found && wanted_size)
    offer_within(text, size, wanted, wanted_size);
  return (void *)found;
}

char *MODEL(strstr)(const char *text, const char *wanted) {
  return searched_for_text(strstr(text, wanted), text, strlen(text), wanted, strlen(wanted));
}

char *MODEL(strcasestr)(const char *text, const char *wanted) {
  return searched_for_text(strcasestr(text, wanted), text, strlen(text), wanted, strlen(wanted));
}

void *MODEL(memmem)(const void *text, size_t size, const void *wanted, size_t wanted_size) {
  return searched_for_text(memmem(text, size, wanted, wanted_size), text, size, wanted,
                           wanted_size);
}

size_t MODEL(strspn)(const char *text, const char *accepted) {
  size_t length = strspn(text, accepted);
  __byway_searched(text + length, 1, 1, accepted, strlen(accepted));
  model_return(length ? length_of(text, length) : NODE_NONE);
  return length;
}

size_t MODEL(strcspn)(const char *text, const char *rejected) {
  size_t length = strcspn(text, rejected);
  __byway_searched(text, length, length, rejected, strlen(rejected));
  model_return(length_of(text, length));
  return length;
}

char *MODEL(strpbrk)(const char *text, const char *wanted) {
  text += MODEL(strcspn)(text, wanted);
  return *text ? (char *)text : NULL;
}

char *__byway_split_off(char *token, const char *separators) {
  size_t size = token ? strlen(token) : 0;
  __byway_searched(token, size, SIZE_MAX, separators, strlen(separators));
  uint32_t last = size ? __byway_origin(token + size - 1) : TRACE_NOWHERE;
  if (last + 1ULL == __byway_tracer.input_size && *separators)
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = last + 1, .is_whole = true},
                        (char[]){*separators, 'a'}, 2, __byway_context + 1);
  return token;
}

char *MODEL(strtok)(char *text, const char *separators) {
  return __byway_split_off(strtok(text, separators), separators);
}

char *MODEL(strtok_r)(char *text, const char *separators, char **rest) {
  return __byway_split_off(strtok_r(text, separators, rest), separators);
}

char *MODEL(strsep)(char **rest, const char *separators) {
  return __byway_split_off(strsep(rest, separators), separators);
}
