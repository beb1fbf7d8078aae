/* For an input that stops where the program wants more: puts in the place of the filler what
 * followed the same parse state in other inputs. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

static void mutate_end(Mutation *mutation, uint32_t end) {
  ParsePlaces *places = &mutation->places;
  size_t count = 0;
  vec_each (place, places)
    if (place->offset == end)
      places->items[count++] = *place;
  places->count = count;
  for (int i = 1; count && i <= COMPLETIONS; i++) {
    uint64_t state = places->items[random_below(mutation->means.random, count)].state;
    if (!mutation_pick_fragment(mutation, state,
                                i % COMPLETION_DETOUR_EVERY ? FRAGMENT_TAIL : FRAGMENT_DETOUR))
      continue;
    candidate_set(&mutation->candidate, mutation->trace->input.items, end);
    vec_append(&mutation->candidate, mutation->fragment.items, mutation->fragment.count);
    mutation_offer_edited(mutation, (Origin){.focus = (uint32_t)mutation->candidate.count});
  }
}

const Mutator mutator_ending = {.mutate_end = mutate_end};
