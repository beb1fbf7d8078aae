#include "search/stages/cuts.h"

#include "concolic/names.h"
#include "search/tuning.h"
#include "solver/candidate.h"

static int larger_first(const void *first, const void *second) {
  const Cut *a = first, *b = second;
  return a->size != b->size       ? (a->size < b->size) - (a->size > b->size)
         : a->offset != b->offset ? (a->offset < b->offset) - (a->offset > b->offset)
                                  : b->stand_in - a->stand_in;
}

void cuts_add_turns(const ParsePlaces *places, Cuts *cuts) {
  Cuts turns = {0};
  vec_each (place, places)
    if (place->end > place->offset + 2)
      vec_push(&turns, (Cut){place->offset, place->end - place->offset, 0});
  vec_sort(&turns, larger_first);
  for (size_t i = 0, left = TRIM_TURN_LIMIT; i < turns.count && left; i++) {
    const Cut *turn = &turns.items[i];
    if (i && turn[-1].size == turn->size && turn[-1].offset - turn->offset <= 1)
      continue; /* the same turn, as the next branch of the loop sees it */
    vec_push(cuts, *turn);
    left--;
  }
  vec_free(&turns);
}

void cuts_add_names(const Trace *trace, const Sites *sites, Cuts *cuts) {
  const uint8_t *input = trace->input.items;
  Names names;
  names_find(trace, sites, &names);
  for (const Name *name = names.items; name < names.items + names.count; name++) {
    bool is_number = input[name->offset] <= '9';
    if (!is_number && (name->size > 1 || input[name->offset] != FILLER_LETTER))
      vec_push(cuts, (Cut){name->offset, name->size, FILLER_LETTER});
  }
}

void cuts_add_blocks(size_t size, Cuts *cuts) {
  uint32_t block =
      (uint32_t)MAX((size + TRIM_BLOCK_COUNT - 1) / TRIM_BLOCK_COUNT, TRIM_LEAST_BLOCK);
  for (uint32_t offset = 0; offset < size && size > block; offset += block)
    vec_push(cuts, (Cut){offset, (uint32_t)MIN(block, size - offset), 0});
}

void cuts_add_tails(uint32_t end, uint32_t size, Cuts *cuts) {
  for (uint32_t kept = 1; end + kept < size; kept = kept * TRIM_TAIL_FACTOR + 1)
    vec_push(cuts, (Cut){end + kept, size - end - kept, 0});
}

void cuts_add_even_tails(uint32_t end, uint32_t size, Cuts *cuts) {
  for (uint32_t step = 1; step < TRIM_TAIL_STEPS; step++) {
    uint32_t cut = (uint32_t)((uint64_t)(size - end) * step / TRIM_TAIL_STEPS);
    vec_push(cuts, (Cut){size - cut, cut, 0});
  }
}

void cuts_keep_largest(Cuts *cuts) {
  vec_sort(cuts, larger_first);
  cuts->count = MIN(cuts->count, TRIM_CUT_LIMIT);
}
