/* An offset that points at bytes which already mean something else cannot be solved through. So
 * what it points at is copied to the end of the input, and it is made to point there. Each input
 * that reached new code has its turn, as the copy shows nothing new until it has been worked on. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

static void mutate(Mutation *mutation, const Event *event) {
  const Bytes *input = &mutation->trace->input;
  const Node *node = trace_node(mutation->trace, event->node);
  uint32_t tries = 0;
  bool is_due = mutation->pass == PASS_FIRST && mutation->entry->rank == RANK_POINT;
  if (event->offset >= mutation->cursor || event->a > RELOCATE_SIZE || node->mixed ||
      !mutation->is_clean ||
      !(is_due || mutation_may_try(mutation, mutator_key(event), URGENCY_USUAL, 1, &tries)))
    return;
  size_t end = (input->count + RELOCATE_ALIGNMENT - 1) / RELOCATE_ALIGNMENT * RELOCATE_ALIGNMENT;
  uint64_t steps = (end - event->offset + event->a - 1) / event->a;
  uint64_t value = (node->value + steps) & node_mask(node->width);
  size_t place = event->offset + steps * event->a;
  Change change;
  if (!mutation_solve(mutation, (Goal){event->node, &value, 1, false}, false, &change))
    return;
  if (mutation->candidate.count < place + RELOCATE_SIZE)
    candidate_fill(&mutation->candidate, SIZE_MAX, 0,
                   place + RELOCATE_SIZE - mutation->candidate.count);
  memcpy(mutation->candidate.items + place, input->items + event->offset,
         MIN(RELOCATE_SIZE, input->count - event->offset));
  mutation_offer(mutation,
                 (Origin){.focus = (uint32_t)place, .is_step = tries < RELOCATE_FOLLOWED_TRIES});
}

const Mutator mutator_relocate = {.event_kinds = EVENT_BIT(EVENT_POSITION), .mutate = mutate};
