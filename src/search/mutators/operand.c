/* Input-to-state replacement, as in Redqueen, for where tracing lost a value on its way to a
 * comparison: if the input holds one operand as it is, the other is put in its place. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

static void encode(uint64_t value, size_t size, bool big_endian, uint8_t *bytes) {
  for (size_t i = 0; i < size; i++)
    bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Replaces `found`, if the input has it in just a few places, by `wanted`. */
static void match_operand(Mutation *mutation, uint64_t found, uint64_t wanted, size_t size,
                          bool big_endian) {
  const Bytes *input = &mutation->trace->input;
  uint8_t old[sizeof found] = {0};
  size_t places[OPERAND_PLACE_LIMIT + 1], count = 0;
  encode(found, size, big_endian, old);
  for (size_t at = 0; at + size <= input->count && count <= OPERAND_PLACE_LIMIT; at++)
    if (input->items[at] == *old && memcmp(input->items + at, old, size) == 0)
      places[count++] = at;
  for (size_t i = 0; i < count && count <= OPERAND_PLACE_LIMIT; i++) {
    mutation_copy_input(mutation);
    encode(wanted, size, big_endian, mutation->candidate.items + places[i]);
    mutation_offer(mutation,
                   (Origin){.focus = (uint32_t)(places[i] + size), .word = (uint32_t)size});
  }
}

static void match_operands(Mutation *mutation, uint64_t found, uint64_t wanted, size_t size) {
  while (size > 1 && !((found | wanted) >> 4 * size))
    size /= 2;
  match_operand(mutation, found, wanted, size, false);
  if (size > 1)
    match_operand(mutation, found, wanted, size, true);
}

static bool has_uncovered_side(const Frontier *frontier, const Site *site) {
  for (uint32_t side = 0; side < site->outcome_count; side++)
    if (!frontier_is_covered(frontier, site->first_outcome + side))
      return true;
  return false;
}

static void try_cases(Mutation *mutation, const Event *event, const Site *site) {
  for (uint32_t side = 1; side < MIN(site->outcome_count, OPERAND_CASE_LIMIT); side++)
    if (!frontier_is_covered(mutation->means.frontier, site->first_outcome + side))
      match_operands(mutation, event->a, site->cases[side - 1], event->size);
}

static void try_both_ways(Mutation *mutation, const Event *event) {
  int step = (int)random_below(mutation->means.random, 3) - 1; /* for < and > */
  for (int turn = 0; turn < 2; turn++) {
    uint64_t found = turn ? event->b : event->a, wanted = turn ? event->a : event->b;
    if (found <= OPERAND_SMALL)
      continue;
    match_operands(mutation, found, wanted, event->size);
    if (step)
      match_operands(mutation, found, wanted + (uint64_t)step, event->size);
  }
}

/* A site that has often been looked at, or that has no side left to take, is no longer watched. */
static void mutate(Mutation *mutation, const Event *event) {
  const Means *means = &mutation->means;
  const Site *site = &means->setting->sites->sites.items[event->site];
  uint64_t key = hash_mix(EVENT_OPERANDS, event->site);
  tally_add(means->tries, key);
  if (!has_uncovered_side(means->frontier, site) ||
      tally_get(means->tries, key) > OPERAND_LOOK_LIMIT)
    means->watched[event->site % WATCH_LIMIT] = false;
  else if (site->is_switch && event->a > OPERAND_SMALL)
    try_cases(mutation, event, site);
  else if (!site->is_switch && event->a != event->b)
    try_both_ways(mutation, event);
}

const Mutator mutator_operand = {.event_kinds = EVENT_BIT(EVENT_OPERANDS), .mutate = mutate};
