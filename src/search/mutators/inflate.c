/* Rewrites a stream that a library inflates as a stored block, in which the other mutators can then
 * work; see abi/deflate.h. The same data shows nothing new, so that is a step. */
#include "search/mutators/mutator.h"

#include "concolic/deflated.h"

static void mutate(Mutation *mutation, const Event *event) {
  const Trace *trace = mutation->trace;
  uint32_t tries = 0;
  bool is_due = mutation->pass == PASS_FIRST && mutation->entry->is_seed;
  if (!is_due && !mutation_may_try(mutation, mutator_key(event), URGENCY_USUAL, 1, &tries))
    return;
  size_t data = deflated_data(trace, event);
  if (data) /* havoc may have left it unsealed */
    mutation_copy_input(mutation);
  else if (!(data = deflated_store(trace, event, mutation->filler, &mutation->candidate)))
    return;
  mutation_offer_edited(mutation, (Origin){.focus = (uint32_t)data, .is_step = !tries});
}

const Mutator mutator_inflate = {.event_kinds = EVENT_BIT(EVENT_DEFLATED), .mutate = mutate};
