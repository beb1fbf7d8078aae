/* Which bytes of a witness can change while it keeps its outcome, as FairFuzz's mutation mask. */
#pragma once

#include "base/random.h"
#include "base/vec.h"

typedef struct {
  uint32_t start, end;
} Stretch;

/* A zeroed one has no fixed byte and no free one. */
typedef struct {
  Vec(Stretch) free; /* in order, and none touches the next */
  uint32_t fixed;    /* how many bytes are not free */
} Mask;

/* Adds the next block of the input. */
void mask_add(Mask *mask, Stretch block, bool is_free);

/* A free stretch, by its size; or the empty one at `size`, since what is appended breaks nothing.
 */
Stretch mask_pick(const Mask *mask, uint32_t size, Random *random);
