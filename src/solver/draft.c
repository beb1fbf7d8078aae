#include "solver/draft.h"

#include "abi/node_apply.h"

#include <math.h>
#include <stdio.h>

void draft_set(Bytes *draft, const uint8_t *input, size_t size) {
  draft->count = 0;
  vec_append(draft, input, size);
}

/* Makes room for `size` bytes in the place of `removed`, and returns where. */
static uint8_t *make_room(Bytes *draft, size_t offset, size_t removed, size_t size) {
  offset = MIN(offset, draft->count);
  removed = MIN(removed, draft->count - offset);
  vec_reserve(draft, draft->count - removed + size);
  uint8_t *place = draft->items + offset;
  memmove(place + size, place + removed, draft->count - offset - removed);
  draft->count += size - removed;
  return place;
}

void draft_replace(Bytes *draft, size_t offset, size_t removed, const void *text, size_t size) {
  uint8_t *place = make_room(draft, offset, removed, size);
  if (size)
    memcpy(place, text, size);
}

void draft_fill(Bytes *draft, size_t offset, uint8_t byte, size_t count) {
  memset(make_room(draft, offset, 0, count), byte, count);
}

size_t draft_insert_apart(Bytes *draft, size_t offset, const uint8_t *word, size_t size) {
  offset = MIN(offset, draft->count);
  bool before = offset && draft_is_word_byte(draft->items[offset - 1]) && draft_is_word_byte(*word);
  if (draft_word_size(draft, offset) && draft_is_word_byte(word[size - 1]))
    draft_fill(draft, offset, ' ', 1);
  draft_replace(draft, offset, 0, word, size);
  draft_fill(draft, offset, ' ', before);
  return offset + before + size;
}

bool draft_holds(const uint8_t *bytes, size_t size, uint64_t value) {
  bool little = size <= sizeof value, big = little;
  for (size_t i = 0; i < size; i++, value >>= 8) {
    little &= bytes[i] == (uint8_t)value;
    big &= bytes[size - 1 - i] == (uint8_t)value;
  }
  return little || big;
}

size_t draft_word_size(const Bytes *draft, size_t offset) {
  size_t end = offset;
  while (end < draft->count && draft_is_word_byte(draft->items[end]))
    end++;
  return end - offset;
}

enum { NUMERAL_LIMIT = 72 };

/* The shortest spelling that reads back as the same number. */
static size_t spell_real(double real, unsigned width, char *text) {
  int size = 0;
  for (int digits = 1; digits <= 17; digits++) {
    size = snprintf(text, NUMERAL_LIMIT, "%.*g", digits, real);
    if (!isfinite(real) ||
        node_from_double(strtod(text, NULL), width) == node_from_double(real, width))
      break;
  }
  return (size_t)size;
}

static size_t spell(const Node *numeral, uint64_t value, char *text) {
  unsigned base = numeral->detail;
  if (!base)
    return spell_real(node_to_double(value, numeral->width), numeral->width, text);
  size_t size = 0, first = 0;
  if (base == 10 && node_signed(value, numeral->width) < 0) {
    value = -(uint64_t)node_signed(value, numeral->width);
    text[first++] = '-';
  }
  for (uint64_t rest = value; rest || !size; rest /= base)
    size++;
  for (size_t i = size; i--; value /= base)
    text[first + i] = "0123456789abcdefghijklmnopqrstuvwxyz"[value % base];
  return first + size;
}

/* Where the text that a variable stands for ends. */
static size_t end_of(const Node *variable) {
  return variable->a + (variable->op == NODE_LENGTH    ? variable->value
                        : variable->op == NODE_NUMERAL ? variable->b
                                                       : 1);
}

Change draft_assign(Bytes *draft, const Node *variable, uint64_t value, uint8_t filler) {
  size_t start = variable->a, end = end_of(variable);
  if (variable->op == NODE_BYTE) {
    draft->items[start] = (uint8_t)value;
    return (Change){(uint32_t)start, (uint32_t)end, false};
  }
  if (variable->op == NODE_NUMERAL) {
    char text[NUMERAL_LIMIT];
    size_t size = spell(variable, value, text);
    draft_replace(draft, start, variable->b, text, size);
    return (Change){(uint32_t)start, (uint32_t)(start + size), true};
  }
  bool is_whole = variable->b;
  if (is_whole)
    end = draft->count;
  if (start + value < end)
    draft_replace(draft, start + value, end - start - value, NULL, 0);
  else if (is_whole)
    draft_fill(draft, end, filler, start + value - end);
  else /* by a byte that does not end the stretch */
    draft_fill(draft, end,
               end > start && end <= draft->count ? draft->items[end - 1] : FILLER_LETTER,
               start + value - end);
  return (Change){(uint32_t)MIN(start + value, end), (uint32_t)(start + value), true};
}

/* Bytes come first, then stretches from the last to the first, so that offsets stay true; the whole
 * input's length comes last. */
static uint64_t turn_of(const Formula *formula, const Assignment *assignment) {
  const Node *variable = &formula->nodes[assignment->variable];
  if (variable->op == NODE_LENGTH && variable->b)
    return UINT64_MAX;
  return (uint64_t)(UINT32_MAX - end_of(variable)) << 32 | assignment->variable;
}

static void widen(Change *whole, Change part) {
  *whole = (Change){MIN(whole->start, part.start), MAX(whole->end, part.end),
                    whole->is_resized || part.is_resized};
}

Change draft_apply(Bytes *draft, const Formula *formula, const Answer *answer, uint8_t filler) {
  Change change = {.start = formula->input_size};
  draft_set(draft, formula->input, formula->input_size);
  vec_each (each, &answer->changes)
    if (formula->nodes[each->variable].op == NODE_BYTE)
      widen(&change, draft_assign(draft, &formula->nodes[each->variable], each->value, filler));
  for (uint64_t done = 0;;) {
    const Assignment *next = NULL;
    vec_each (each, &answer->changes)
      if (formula->nodes[each->variable].op != NODE_BYTE && turn_of(formula, each) > done &&
          (!next || turn_of(formula, each) < turn_of(formula, next)))
        next = each;
    if (!next)
      break;
    done = turn_of(formula, next);
    widen(&change, draft_assign(draft, &formula->nodes[next->variable], next->value, filler));
  }
  change.end = (uint32_t)MIN(change.end, draft->count);
  change.start = MIN(change.start, change.end);
  return change;
}
