/* Comparisons of texts. Solving one a byte at a time takes a run per byte, and fails outright once
 * the program has cut the token out, as its length is then fixed. So the tool is told the whole of
 * both sides: which stretch of the input was compared, and with what. */
#include "runtime/trace/shadow.h"

#include <string.h>

/* How many bytes at `text` are consecutive bytes of the input, from `*offset` on. */
static size_t measure_stretch(const uint8_t *text, const Comparison *comparison, uint32_t *offset) {
  size_t limit = comparison->limit < TOKEN_LIMIT ? comparison->limit : TOKEN_LIMIT, size = 0;
  limit = __byway_readable(text, limit, text);
  *offset = __byway_origin(text);
  while (*offset != TRACE_NOWHERE && size < limit && (text[size] || !comparison->is_string) &&
         __byway_origin(text + size) == *offset + size)
    size++;
  return size;
}

/* An empty text may be a token that the program looked for in the input, and did not find. */
static void note_absent(const uint8_t *wanted, uint64_t context) {
  size_t size = strnlen((const char *)wanted, __byway_readable(wanted, TOKEN_LIMIT, wanted));
  if (size > 1)
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = TRACE_NOWHERE}, wanted, size,
                        context);
}

/* A string may have been narrowed from UTF-16, by taking every second byte of the input. If enough
 * were taken to hold `wanted`, the token is that text as the input would have it. */
static void note_narrowed(const uint8_t *text, const uint8_t *wanted, size_t size, uint32_t offset,
                          uint64_t context) {
  uint8_t wide[TOKEN_LIMIT] = {0};
  size_t taken = 0;
  if (size < 2 || 2 * size + 2 > sizeof wide || __byway_readable(text, size, text) < size)
    return;
  for (; taken < size && __byway_origin(text + taken) == offset + 2 * taken; taken++)
    wide[2 * taken] = wanted[taken];
  if (taken == size)
    __byway_record_text(
        (Event){.kind = EVENT_TOKEN, .offset = offset, .size = 2 * size + 2, .is_whole = true},
        wide, 2 * size + 2, context);
}

/* For a pursuit: each byte of a text that is no stretch of the input, up to the first wrong one. */
static void note_bytes(const uint8_t *text, const uint8_t *wanted, size_t size, size_t mismatch,
                       uint64_t context) {
  Event event = {.kind = EVENT_TEXT_BYTE};
  if (__byway_tracer.area->pursued < PURSUED_TEXTS || mismatch >= TOKEN_LIMIT ||
      (size && __byway_load(wanted, 1)))
    return;
  memcpy(&event.b, wanted, size < sizeof event.b ? size : sizeof event.b);
  for (size_t i = 0; i <= mismatch; i++) {
    event.node = __byway_load(text + i, 1);
    if (event.node && tracer_node(event.node)->last > event.offset)
      event.offset = tracer_node(event.node)->last;
    event.size = (uint32_t)i + 1;
    event.a = wanted[i];
    event.is_whole = i == mismatch;
    __byway_record(event, context);
  }
}

/* Notes that `text`, if it comes from the input, should have been `other`. */
static void note_side(const uint8_t *text, const uint8_t *other, const Comparison *comparison,
                      size_t mismatch, uint64_t context) {
  if (!shadow_node(*shadow_at(text)) && !shadow_node(*shadow_at(text + mismatch))) {
    if (comparison->is_string && !*text)
      note_absent(other, context);
    return;
  }
  Comparison rest = *comparison;
  comparison = &rest;
  for (; !shadow_node(*shadow_at(text)); text++, other++, mismatch--)
    rest.limit--; /* the program put something of its own first, and that agrees */
  Event event = {.kind = EVENT_TOKEN};
  event.size = (uint32_t)measure_stretch(text, comparison, &event.offset);
  size_t size = comparison->limit < TOKEN_LIMIT ? comparison->limit : TOKEN_LIMIT;
  size = __byway_readable(other, size, other);
  if (comparison->is_string) {
    size = strnlen((const char *)other, size);
    event.is_whole = event.size < comparison->limit &&
                     __byway_readable(text + event.size, 1, text) && !text[event.size];
  }
  if (event.offset != TRACE_NOWHERE)
    __byway_record_text(event, other, size, context);
  if (event.offset != TRACE_NOWHERE && event.size <= 1 && comparison->is_string)
    note_narrowed(text, other, size, event.offset, context);
  if (!event.is_whole || !event.size)
    note_bytes(text, other, size, event.size < size ? mismatch : SIZE_MAX, context);

  /* A byte that was decoded or decrypted must be solved for. */
  NodeId differing = __byway_load(text + mismatch, 1);
  if (differing && tracer_node(differing)->op != NODE_BYTE)
    __byway_record((Event){.kind = EVENT_HIDDEN_COMPARE,
                           .node = differing,
                           .size = (uint32_t)mismatch + 1,
                           .a = other[mismatch]},
                   context);
}

void __byway_texts_differ(Comparison comparison, size_t mismatch, uint64_t context) {
  note_side(comparison.a, comparison.b, &comparison, mismatch, context);
  note_side(comparison.b, comparison.a, &comparison, mismatch, context);
}

static bool are_alike(uint8_t a, uint8_t b) {
  return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

static bool comes_from_input(const uint8_t *address) {
  return shadow_node(*shadow_at(address)) != NODE_NONE;
}

/* The program's own loop has compared the bytes at `a` and `b`. Where the texts start and end is
 * not known: they are taken to reach back as far as they agree, and on to a NUL. */
void __byway_bytes_compared(const uint8_t *a, const uint8_t *b, uint64_t context) {
  if (*a == *b || !(comes_from_input(a) || comes_from_input(b) || comes_from_input(a - 1) ||
                    comes_from_input(b - 1)))
    return;
  size_t agreed = 0;
  for (; agreed < TOKEN_LIMIT / 2; agreed++) {
    const uint8_t *x = a - agreed - 1, *y = b - agreed - 1;
    if (!(comes_from_input(x) || comes_from_input(y)) || !__byway_readable(x, 1, a) ||
        !__byway_readable(y, 1, b) || !*x || !are_alike(*x, *y))
      break;
  }
  __byway_texts_differ((Comparison){a - agreed, b - agreed, SIZE_MAX, true}, agreed, context);
}
