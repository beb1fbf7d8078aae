#include "rarity/detours.h"

#include <ctype.h>

enum {
  LONGEST_REMOVED = 12, /* of the stretches that are tried whatever they begin and end with */
  LONGEST_REPLACED = 6, /* a keyword, or a character of UTF-8 with its neighbours */
  SHORTEST_FILLED = 8,
};

/* Two separators, a name and a number. */
static const uint8_t fillers[] = {' ', '\n', 'a', '0'};

static void add_stretch(Edits *edits, const Bytes *input, size_t start, size_t length) {
  vec_push(edits, (Edit){start, length, 0, 0});
  if (input->count > DETOURS_SHORT_INPUT && length >= SHORTEST_FILLED)
    vec_push(edits, (Edit){start, length, length, ' '});
}

/* The stretches from a separator to where it comes next, and to the times after. */
static void add_items(Edits *edits, const Bytes *input, size_t start, unsigned count) {
  const uint8_t *first = input->items + start, *end = input->items + input->count;
  for (const uint8_t *next = first;
       count-- && (next = memchr(next + 1, *first, (size_t)(end - next - 1)));)
    add_stretch(edits, input, start, (size_t)(next - first));
}

void detours_add(Edits *edits, const Bytes *input, size_t position, bool is_thorough) {
  const uint8_t *at = input->items + position;
  size_t rest = input->count - position;
  if (position > 1 && at[0] == at[-1] && at[0] == at[-2])
    return;
  if (!isalnum(*at))
    add_items(edits, input, position, is_thorough ? 6 : 2);
  if (!is_thorough)
    return;
  if (position)
    add_stretch(edits, input, 0, position);
  for (size_t length = 2; length <= MIN(rest, LONGEST_REMOVED); length++) {
    vec_push(edits, (Edit){position, length, 0, 0});
    for (size_t i = 0; length <= LONGEST_REPLACED && i < COUNT_OF(fillers); i++)
      vec_push(edits, (Edit){position, length, 1, fillers[i]});
  }
}

void detours_apply(Edit edit, const Bytes *input, Bytes *result) {
  size_t end = edit.start + edit.length;
  result->count = 0;
  vec_append(result, input->items, edit.start);
  for (size_t i = 0; i < edit.count; i++)
    vec_push(result, edit.filler);
  vec_append(result, input->items + end, input->count - end);
}
