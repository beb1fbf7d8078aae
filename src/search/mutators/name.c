/* A name is declared in one place and used in another, and programs find the one by a hash of the
 * other, which no solver inverts. So one name is simply given the text of each other one. */
#include "search/mutators/mutator.h"

#include "concolic/names.h"
#include "search/tuning.h"

static void mutate_whole(Mutation *mutation) {
  const Bytes *input = &mutation->trace->input;
  Names names;
  names_find(mutation->trace, mutation->means.setting->sites, &names);
  if (names.count < 2)
    return;
  const Name *old = &names.items[random_below(mutation->means.random, names.count)];
  for (size_t i = 0; mutation->pass != PASS_AGAIN && i < names.count; i++)
    if (names.items[i].offset <= mutation->entry->origin.focus)
      old = &names.items[i];
  size_t first = random_below(mutation->means.random, names.count);
  for (size_t i = 0; i < MIN(names.count, NAME_PAIR_LIMIT); i++) {
    Name other = names.items[(first + i) % names.count];
    mutation_copy_input(mutation);
    candidate_replace(&mutation->candidate, old->offset, old->size, input->items + other.offset,
                      other.size);
    mutation_offer_edited(mutation, (Origin){.focus = old->offset + other.size});
  }
}

const Mutator mutator_name = {.mutate_whole = mutate_whole};
