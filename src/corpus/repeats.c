#include "corpus/repeats.h"

#include <ctype.h>
#include <stdbool.h>

enum {
  LONGEST_PIECE = 4,   /* but for lines, and the whole input */
  LONGEST_INPUT = 256, /* whose pieces are worth going through */
};

typedef struct {
  const Bytes *input;
  size_t max_size, limit;
  InputList *list;
} Repeater;

static void repeat(Repeater *repeater, size_t start, size_t size, size_t times) {
  const Bytes *input = repeater->input;
  if (!repeater->limit || !size || input->count + size * times > repeater->max_size)
    return;
  Bytes longer = {0};
  vec_append(&longer, input->items, start);
  for (size_t i = 0; i < times; i++)
    vec_append(&longer, input->items + start, size);
  vec_append(&longer, input->items + start, input->count - start);
  vec_push(repeater->list, longer);
  repeater->limit--;
}

void repeats_add(const Bytes *input, size_t max_size, size_t limit, InputList *list) {
  /* Stacks mostly begin with room for a power of two, and overflow at exactly one depth. */
  static const size_t counts[] = {40, 300, 15, 14, 13, 12}, whole_sizes[] = {5000, 70000};
  Repeater repeater = {input, max_size, limit, list};
  for (size_t i = 0; input->count && i < COUNT_OF(whole_sizes); i++) {
    repeat(&repeater, 0, input->count, whole_sizes[i] / input->count);
    repeat(&repeater, input->count - 1, 1, whole_sizes[i]);
  }
  for (size_t i = 0; input->count <= LONGEST_INPUT && i < COUNT_OF(counts); i++) {
    for (size_t start = 0, line = 0; start < input->count; start++) {
      for (size_t size = 1; size <= MIN((size_t)LONGEST_PIECE, input->count - start); size++)
        repeat(&repeater, start, size, counts[i]);
      if (input->items[start] == '\n') {
        repeat(&repeater, line, start + 1 - line, counts[i]);
        line = start + 1;
      }
    }
  }
}

/* Puts a word after the sign at `at`; or, if it `is_closed`, before it and after a copy of it. */
static void add_word(Repeater *repeater, size_t at, size_t length, bool is_closed) {
  const Bytes *input = repeater->input;
  if (!repeater->limit || input->count + length + is_closed > repeater->max_size)
    return;
  Bytes longer = {0};
  vec_append(&longer, input->items, at + 1);
  for (size_t i = 0; i < length; i++)
    vec_push(&longer, 'a');
  size_t rest = at + 1 - is_closed;
  vec_append(&longer, input->items + rest, input->count - rest);
  vec_push(repeater->list, longer);
  repeater->limit--;
}

/* In a shortened input, a word that may be empty or absent is so, and only a sign shows its place.
 */
static void repeat_each_byte(Repeater *repeater, size_t times) {
  const uint8_t *bytes = repeater->input->items;
  size_t size = repeater->input->count;
  for (size_t at = 0; at < MIN(size, (size_t)LONGEST_INPUT); at++) {
    if (at && bytes[at] == bytes[at - 1])
      continue;
    repeat(repeater, at, 1, times);
    if (ispunct(bytes[at]) && (at + 1 == size || !isalnum(bytes[at + 1]))) {
      add_word(repeater, at, times, false);
      add_word(repeater, at, times, true);
    }
  }
}

void repeats_add_each_length(const Bytes *input, size_t max_size, size_t limit, InputList *list) {
  enum { EVERY_UP_TO = 81, WORD = 8 }; /* the word that grows has some length already */
  static const size_t sizes[] = {100, 128, 200, 256, 512, 1000, 1024, 4096};
  Repeater repeater = {input, max_size, limit, list};
  for (size_t times = 1; times <= EVERY_UP_TO; times++)
    repeat_each_byte(&repeater, times);
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    for (size_t times = sizes[i] - WORD; times <= sizes[i] + 1; times++)
      repeat_each_byte(&repeater, times);
}
