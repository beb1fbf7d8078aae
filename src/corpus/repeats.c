#include "corpus/repeats.h"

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

static void repeat_each_byte(Repeater *repeater, size_t times) {
  const Bytes *input = repeater->input;
  for (size_t at = 0; at < MIN(input->count, (size_t)LONGEST_INPUT); at++)
    if (!at || input->items[at] != input->items[at - 1])
      repeat(repeater, at, 1, times);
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
