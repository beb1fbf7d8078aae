#include "search/stages/mask.h"

#include <assert.h>

void mask_add(Mask *mask, Stretch block, bool is_free) {
  assert(block.start < block.end &&
         (!mask->free.count || vec_last(&mask->free).end <= block.start));
  if (!is_free)
    mask->fixed += block.end - block.start;
  else if (mask->free.count && vec_last(&mask->free).end == block.start)
    vec_last(&mask->free).end = block.end;
  else
    vec_push(&mask->free, block);
}

Stretch mask_pick(const Mask *mask, uint32_t size, Random *random) {
  assert(mask->fixed <= size);
  uint32_t left = random_below(random, size - mask->fixed + 1);
  vec_each (stretch, &mask->free) {
    if (left < stretch->end - stretch->start)
      return *stretch;
    left -= stretch->end - stretch->start;
  }
  return (Stretch){size, size};
}
