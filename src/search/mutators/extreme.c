/* Gives a size or an offset from the input its neighbours and its extremes. No branch asks for
 * these, but buffers end at them. */
#include "search/mutators/mutator.h"

static void mutate(Mutation *mutation, const Event *event) {
  const Node *node = trace_node(mutation->trace, event->node);
  uint64_t value = node->value;
  const uint64_t extremes[] = {0, value + 1, value - 1, 2 * value + 8, 0xff, 0xffff, INT32_MAX};
  uint32_t tries;
  for (size_t i = 0; i < COUNT_OF(extremes) && !node->mixed; i++)
    if (mutation_may_try(mutation, hash_mix(mutator_key(event), i), URGENCY_LOW, 1, &tries))
      mutation_offer_value(mutation, event->node, extremes[i], false);
}

const Mutator mutator_extreme = {.event_kinds = EVENT_BIT(EVENT_POSITION) | EVENT_BIT(EVENT_AMOUNT),
                                 .mutate = mutate};
