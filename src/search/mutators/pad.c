/* Makes an input much longer at once. A binary format has fields and tables of fixed size, all read
 * through the same few helpers, so an input that gains a field at a time shows nothing new until it
 * has hundreds. Zeros make every table empty, and ones give it an entry. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

/* Long inputs are slow, so where they find nothing they are seldom tried. */
static bool pays(const Mutation *mutation) {
  Yield made = mutation->means.counts[PART_PAD].made;
  return made.runs < PAD_RUNS_PER_FIND * (made.finds + 1) ||
         random_one_in(mutation->means.random, PAD_ANYWAY_ODDS);
}

static void offer_padded(Mutation *mutation, size_t kept, uint8_t filler, size_t added) {
  const Bytes *input = &mutation->trace->input;
  candidate_set(&mutation->candidate, input->items, kept);
  size_t size = MIN(input->count + added, setting_max_size(mutation->means.setting));
  candidate_fill(&mutation->candidate, kept, filler, MAX(size, kept) - kept);
  mutation_offer(mutation, (Origin){.focus = (uint32_t)kept});
}

/* The filler goes after the input, or else takes the place of all after its last change. */
static void mutate_whole(Mutation *mutation) {
  Random *random = mutation->means.random;
  size_t size = mutation->trace->input.count, focus = MIN(mutation->entry->origin.focus, size);
  if (!rank_is_urgent(mutation->entry->rank) || mutation->entry->kept_by == PART_STEPS ||
      !pays(mutation))
    return;
  for (uint8_t filler = 0; filler < 2; filler++) {
    size_t more = (size_t)PAD_LEAST_SIZE << (1 + random_below(random, PAD_DOUBLINGS));
    offer_padded(mutation, size, filler, PAD_LEAST_SIZE);
    offer_padded(mutation, size, filler, more);
    if (focus && focus < size)
      offer_padded(mutation, focus, filler, more);
  }
}

const Mutator mutator_pad = {.mutate_whole = mutate_whole};
