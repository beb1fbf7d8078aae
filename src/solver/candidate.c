#include "solver/candidate.h"

#include "abi/node_apply.h"

#include <math.h>
#include <stdio.h>

void candidate_set(Bytes *candidate, const uint8_t *input, size_t size) {
  candidate->count = 0;
  vec_append(candidate, input, size);
}

/* Makes room for `size` bytes in the place of `removed`, and returns where. */
static uint8_t *make_room(Bytes *candidate, size_t offset, size_t removed, size_t size) {
  offset = MIN(offset, candidate->count);
  removed = MIN(removed, candidate->count - offset);
  vec_reserve(candidate, candidate->count - removed + size);
  uint8_t *place = candidate->items + offset;
  memmove(place + size, place + removed, candidate->count - offset - removed);
  candidate->count += size - removed;
  return place;
}

void candidate_replace(Bytes *candidate, size_t offset, size_t removed, const void *text,
                       size_t size) {
  uint8_t *place = make_room(candidate, offset, removed, size);
  if (size)
    memcpy(place, text, size);
}

void candidate_fill(Bytes *candidate, size_t offset, uint8_t byte, size_t count) {
  memset(make_room(candidate, offset, 0, count), byte, count);
}

size_t candidate_insert_apart(Bytes *candidate, size_t offset, const uint8_t *word, size_t size) {
  offset = MIN(offset, candidate->count);
  bool before = offset && candidate_is_word_byte(candidate->items[offset - 1]) &&
                candidate_is_word_byte(*word);
  if (candidate_word_size(candidate, offset) && candidate_is_word_byte(word[size - 1]))
    candidate_fill(candidate, offset, ' ', 1);
  candidate_replace(candidate, offset, 0, word, size);
  candidate_fill(candidate, offset, ' ', before);
  return offset + before + size;
}

bool candidate_holds(const uint8_t *bytes, size_t size, uint64_t value) {
  bool little = size <= sizeof value, big = little;
  for (size_t i = 0; i < size; i++, value >>= 8) {
    little &= bytes[i] == (uint8_t)value;
    big &= bytes[size - 1 - i] == (uint8_t)value;
  }
  return little || big;
}

size_t candidate_word_size(const Bytes *candidate, size_t offset) {
  size_t end = offset;
  while (end < candidate->count && candidate_is_word_byte(candidate->items[end]))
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

Change candidate_assign(Bytes *candidate, const Node *variable, uint64_t value, uint8_t filler) {
  size_t start = variable->a, end = end_of(variable);
  if (variable->op == NODE_BYTE) {
    candidate->items[start] = (uint8_t)value;
    return (Change){(uint32_t)start, (uint32_t)end, false};
  }
  if (variable->op == NODE_NUMERAL) {
    char text[NUMERAL_LIMIT];
    size_t size = spell(variable, value, text);
    candidate_replace(candidate, start, variable->b, text, size);
    return (Change){(uint32_t)start, (uint32_t)(start + size), true};
  }
  bool is_whole = variable->b;
  if (is_whole)
    end = candidate->count;
  if (start + value < end)
    candidate_replace(candidate, start + value, end - start - value, NULL, 0);
  else if (is_whole)
    candidate_fill(candidate, end, filler, start + value - end);
  else /* by a byte that does not end the stretch */
    candidate_fill(candidate, end,
                   end > start && end <= candidate->count ? candidate->items[end - 1]
                                                          : FILLER_LETTER,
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

Change candidate_apply(Bytes *candidate, const Formula *formula, const Answer *answer,
                       uint8_t filler) {
  Change change = {.start = formula->input_size};
  candidate_set(candidate, formula->input, formula->input_size);
  vec_each (each, &answer->changes)
    if (formula->nodes[each->variable].op == NODE_BYTE)
      widen(&change,
            candidate_assign(candidate, &formula->nodes[each->variable], each->value, filler));
  for (uint64_t done = 0;;) {
    const Assignment *next = NULL;
    vec_each (each, &answer->changes)
      if (formula->nodes[each->variable].op != NODE_BYTE && turn_of(formula, each) > done &&
          (!next || turn_of(formula, each) < turn_of(formula, next)))
        next = each;
    if (!next)
      break;
    done = turn_of(formula, next);
    widen(&change,
          candidate_assign(candidate, &formula->nodes[next->variable], next->value, filler));
  }
  change.end = (uint32_t)MIN(change.end, candidate->count);
  change.start = MIN(change.start, change.end);
  return change;
}
