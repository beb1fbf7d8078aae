/* Rarity steers, as in FairFuzz. An entry is a witness of the feature that it was kept for.
 * Changing it block by block shows which bytes that feature fixes, and so how rare it is. The
 * rarer, the more random mutations it gets, and those only in the bytes that are free: nearly all
 * of them then still reach the rare code, where plain havoc would break the way there. */
#include "search/stages/havoc.h"

#include "search/stages/mask.h"
#include "search/tuning.h"

/* The changed inputs are candidates in their own right. A block that finds no room in the batch
 * counts as fixed. */
static Mask find_mask(Stage *stage, const Entry *entry) {
  Runner *runner = stage->runner;
  Bytes *candidate = &stage->mutation.candidate;
  uint32_t size = (uint32_t)entry->input.count, step = (size + BATCH_SIZE - 1) / BATCH_SIZE;
  batch_want(runner, &entry->witnessed, 1);
  for (uint32_t start = 0; start < size; start += step) {
    uint32_t end = MIN(start + step, size);
    candidate_set(candidate, entry->input.items, size);
    for (uint32_t i = start; i < end; i++)
      candidate->items[i] ^= (uint8_t)(1 + random_below(&runner->random, UINT8_MAX));
    if (!batch_add(runner, candidate, (Origin){.maker = PART_RARE, .focus = end}))
      break;
  }
  batch_run(runner);
  Mask mask = {0};
  for (uint32_t start = 0, job = 0; start < size; start += step, job++)
    mask_add(&mask, (Stretch){start, MIN(start + step, size)}, batch_has_wanted(runner, job));
  executor_clear(runner->probe);
  batch_want(runner, NULL, 0);
  return mask;
}

/* Half of the time the stretch keeps its size, as the fields of a binary format must. */
static void offer_mutant(Stage *stage, const Bytes *input, Stretch stretch, Bytes *part) {
  Bytes *candidate = &stage->mutation.candidate;
  size_t size = stretch.end - stretch.start;
  candidate_set(part, input->items + stretch.start, size);
  uint32_t focus = stretch.start + havoc_edit(stage, part);
  if (size && random_one_in(&stage->runner->random, 2))
    size = part->count = MIN(part->count, size);
  candidate_set(candidate, input->items, input->count);
  candidate_replace(candidate, stretch.start, size, part->items, part->count);
  batch_offer(stage->runner, candidate, (Origin){.maker = PART_RARE, .focus = focus});
}

/* In a campaign the fuzzer mutates it too, with material from its own queue. */
static void shelve(Shelf *shelf, const Bytes *input, const Mask *mask, uint32_t mutants) {
  if (!mask->fixed || input->count > MASKED_SIZE_LIMIT)
    return;
  MaskedInput masked = {.size = (uint32_t)input->count, .mutants = mutants};
  memcpy(masked.bytes, input->items, input->count);
  vec_each (stretch, &mask->free)
    memset(masked.is_free + stretch->start, true, stretch->end - stretch->start);
  shelf_put(shelf, &masked);
}

static void run(Stage *stage, Entry *entry) {
  Runner *runner = stage->runner;
  uint32_t size = (uint32_t)entry->input.count;
  Mask mask = {0};
  if (entry->witnessed.count)
    mask = find_mask(stage, entry);
  else if (size)
    mask_add(&mask, (Stretch){0, size}, true);
  uint32_t count = MIN((1 + mask.fixed) * RARE_MUTANTS_PER_FIXED_BYTE, RARE_MUTANT_LIMIT);
  shelve(runner->shared->shelf, &entry->input, &mask, count);
  Bytes part = {0};
  for (uint32_t i = 0; i < count && !pace_should_stop(&runner->pace); i++)
    offer_mutant(stage, &entry->input, mask_pick(&mask, size, &runner->random), &part);
  vec_free(&part);
  vec_free(&mask.free);
}

const StageKind stage_rare = {.pool = POOL_VISITED, .run = run};
