/* A machine that runs on tables takes the same branches wherever it goes. So for each state that it
 * is found in, a byte is tried for each state that can follow. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

static void mutate(Mutation *mutation, const Event *event) {
  const Node *node = trace_node(mutation->trace, event->node);
  uint32_t tries, focus = mutation->entry->origin.focus;
  if (node->op != NODE_TABLE || !node_is_of_one_byte(node) || !mutation->is_clean ||
      node->first + 1 < focus || node->first > focus + 1 ||
      !mutation_may_try(mutation, hash_mix(mutator_key(event), event->a), URGENCY_LOW, 1, &tries))
    return;
  const uint64_t *next = mutation->trace->tables.items[node->b].entries;
  uint8_t bytes[STATE_SUCCESSOR_LIMIT];
  size_t count = 0;
  for (unsigned i = 0, first = tries ? random_below(mutation->means.random, 256) : ' '; i < 256;
       i++) {
    uint8_t byte = (uint8_t)(first + i);
    size_t same = 0;
    while (same < count && next[bytes[same]] != next[byte])
      same++;
    if (same == STATE_SUCCESSOR_LIMIT)
      return;
    if (same == count)
      bytes[count++] = byte;
  }
  for (size_t i = 0; i < count; i++) {
    mutation_copy_input(mutation);
    candidate_replace(&mutation->candidate, node->first, tries % 2, &bytes[i], 1);
    mutation_offer_edited(mutation, (Origin){.focus = node->first + 1});
  }
}

const Mutator mutator_state = {.event_kinds = EVENT_BIT(EVENT_STATE), .mutate = mutate};
