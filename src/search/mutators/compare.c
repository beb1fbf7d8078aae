/* Solves a hidden compare: one that no branch of the program shows, as it happens inside a library
 * function. A byte of a text that then matches is a step, though the program's branch stays. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

/* A read wanted the input to have `size` bytes. */
static void lengthen(Mutation *mutation, uint64_t size, uint32_t tries) {
  size_t old_size = mutation->trace->input.count;
  if (size <= old_size || size > setting_max_size(mutation->means.setting) ||
      (size > old_size + MUCH_GROWTH && tries >= MUCH_GROWTH_TRIES))
    return;
  candidate_fill(mutation_copy_input(mutation), old_size, mutation->filler, size - old_size);
  mutation_offer(mutation, (Origin){.focus = (uint32_t)size});
}

static void mutate(Mutation *mutation, const Event *event) {
  bool is_clean = mutation->is_clean, is_new;
  uint64_t family = hash_mix(mutator_key(event), event->size);
  uint64_t key = mutation_key_for_value(mutation, family, event->a, &is_new);
  uint32_t tries;
  if (!mutation_may_try(mutation, key, is_clean ? URGENCY_USUAL : URGENCY_LOW, 1, &tries))
    return;
  if (trace_node(mutation->trace, event->node)->op == NODE_LENGTH)
    lengthen(mutation, event->a, tries);
  else
    mutation_offer_value(mutation, event->node, event->a, !tries && event->size && is_clean);
}

const Mutator mutator_compare = {.event_kinds = EVENT_BIT(EVENT_HIDDEN_COMPARE), .mutate = mutate};
