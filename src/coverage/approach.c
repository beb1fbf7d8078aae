#include "coverage/approach.h"

#include "abi/recorder.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdbool.h>

static void insert(Ranked *best, unsigned count, uint64_t rank, uint32_t input) {
  Ranked ranked = rank << 32 | (input + 1);
  if (best[count - 1] && best[count - 1] < ranked)
    return;
  unsigned place = count - 1;
  for (; place && (!best[place - 1] || best[place - 1] > ranked); place--)
    best[place] = best[place - 1];
  best[place] = ranked;
}

void approach_add(Approach *approach, uint32_t input, uint64_t size, uint8_t mark) {
  enum { SIZE_BITS = 24 };
  uint64_t distance = MARK_REACHED - mark;
  insert(approach->closest, CLOSEST_COUNT,
         distance << SIZE_BITS | MIN(size, (UINT64_C(1) << SIZE_BITS) - 1), input);
  insert(approach->sample, SAMPLE_COUNT, hash_mix(size, input) >> 32, input);
  approach->longest = MAX(approach->longest, size);
}

unsigned approach_inputs(const Approach *approach, uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT]) {
  unsigned count = 0;
  for (unsigned i = 0; i < CLOSEST_COUNT + SAMPLE_COUNT; i++) {
    Ranked ranked = i < CLOSEST_COUNT ? approach->closest[i] : approach->sample[i - CLOSEST_COUNT];
    bool is_new = ranked != 0;
    for (unsigned earlier = 0; earlier < count; earlier++)
      is_new &= inputs[earlier] != (uint32_t)ranked - 1;
    if (is_new)
      inputs[count++] = (uint32_t)ranked - 1;
  }
  return count;
}
