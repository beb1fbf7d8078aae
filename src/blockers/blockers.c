/* Finds the blockers, and ranks them. */
#include "blockers/blockers.h"

#include "base/hash.h"
#include "blockers/diagnosis/diagnosis.h"
#include "model/guide.h"

#include <math.h>

static uint32_t count_arrivals(const Coverage *coverage, const Site *site) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < site->outcome_count; i++)
    most = MAX(most, coverage_hits(coverage, site->first_outcome + i));
  return most;
}

static bool is_blocked(const Coverage *coverage, uint32_t side) {
  return coverage->approaches[side].closest[0] && !coverage_hits(coverage, side) &&
         coverage_counts_outcome(coverage, side) &&
         !isinf(coverage->outcomes[side].log2_probability);
}

static int compare_blockers(const void *first, const void *second) {
  const Blocker *a = first, *b = second;
  if (a->score != b->score)
    return a->score > b->score ? -1 : 1;
  return (a->side > b->side) - (a->side < b->side);
}

/* A hash of how a value is made from the nearest fields, whichever structs those are in. */
static uint64_t hash_shape(LLVMValueRef value, unsigned depth, bool *has_field) {
  enum { DEPTH_LIMIT = 6 };
  if (address_is_field(value)) {
    *has_field = true;
    return hash_mix(map_pointer_key(LLVMGetGEPSourceElementType(value)),
                    map_pointer_key(LLVMGetOperand(value, 2)));
  }
  if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || depth == DEPTH_LIMIT)
    return LLVMIsConstant(value) ? map_pointer_key(value) : 0;
  uint64_t hash = LLVMGetInstructionOpcode(value);
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
    hash = hash_mix(hash, hash_shape(LLVMGetOperand(value, i), depth + 1, has_field));
  return hash;
}

/* Equal for sides that want the same of the same fields, as the uses of one macro do; or 0. */
static uint64_t test_key(const Dataflow *flow, uint32_t side) {
  const Site *site = dataflow_site_of(flow, side);
  Demand demand = demand_of_outcome(site, side - site->first_outcome);
  bool has_field = false;
  uint64_t shape = hash_shape(demand.value, 0, &has_field);
  return has_field ? hash_mix(shape, want_hash(demand.want)) : 0;
}

/* Blockers with as much behind them are mostly ways into the same code if they are in one function,
 * and the same obstacle if they make the same test. Those that wait for one change are lifted
 * together. Each counts for half of the one before, or they would fill the top. */
static void discount_repeats(const Coverage *coverage, Blockers *blockers) {
  const double steps_per_doubling = 8;
  const Openings *openings = &blockers->diagnosis->openings;
  Map in_function = {0}, of_test = {0}, of_change = {0};
  vec_each (blocker, blockers) {
    uint64_t size = (uint64_t)(steps_per_doubling * log2(1 + blocker->behind));
    uint32_t function = coverage_site_of(coverage, blocker->side)->function;
    uint64_t test = test_key(openings->flow, blocker->side);
    uint32_t repeats = (*map_at(&in_function, hash_mix(function, size)))++;
    if (test)
      repeats = MAX(repeats, (*map_at(&of_test, hash_mix(test, size)))++);
    if (blocker->waits_on != SITES_NONE)
      repeats = MAX(repeats,
                    (*map_at(&of_change, hash_mix(blocker->waits_on,
                                                  openings->of_outcome[blocker->side].cause)))++);
    blocker->score = ldexp(blocker->score, -(int)repeats);
  }
  map_free(&in_function);
  map_free(&of_test);
  map_free(&of_change);
}

static void put_awaited_first(Blockers *blockers) {
  Map position_of = {0}; /* counted from 1 */
  Vec(Blocker) ordered = {0};
  Indices chain = {0};
  for (uint32_t i = 0; i < blockers->count; i++)
    *map_at(&position_of, blockers->items[i].side) = i + 1;
  vec_each (blocker, blockers)
    if (!map_get(&position_of, blocker->waits_on))
      blocker->waits_on = SITES_NONE;
  vec_each (blocker, blockers) {
    for (uint32_t *position = map_find(&position_of, blocker->side); position && *position;) {
      vec_push(&chain, *position - 1);
      *position = 0;
      position = map_find(&position_of, blockers->items[vec_last(&chain)].waits_on);
    }
    while (chain.count)
      vec_push(&ordered, blockers->items[vec_pop(&chain)]);
  }
  blockers->count = 0;
  vec_append(blockers, ordered.items, ordered.count);
  vec_free(&ordered);
  vec_free(&chain);
  map_free(&position_of);
}

/* The count of what is behind a blocker stops at what is covered. For one that the input decides,
 * it also stops at what the input cannot open, and at what a pointer leads to without it. */
static uint8_t *covered_or_shut(const Openings *openings) {
  uint8_t *outcomes = coverage_covered_outcomes(openings->coverage);
  vec_each (site, &openings->coverage->sites->sites) {
    Opening opening = openings_of_code(openings, site->terminator);
    if (!opening.order || opening.control != CONTROL_INPUT ||
        (opening.order != ORDER_RAN && opening.gate == SITES_NONE))
      memset(outcomes + site->first_outcome, true, site->outcome_count);
  }
  return outcomes;
}

static void score(const Coverage *coverage, Blockers *blockers) {
  const Openings *openings = &blockers->diagnosis->openings;
  uint8_t *covered = coverage_covered_outcomes(coverage), *closed = covered_or_shut(openings);
  Reachable *reachable = reachable_new(coverage->options.model);
  vec_each (blocker, blockers) {
    bool is_for_input = openings->of_outcome[blocker->side].control == CONTROL_INPUT;
    blocker->behind =
        reachable_uncovered(reachable, is_for_input ? closed : covered, blocker->side);
    blocker->score = blocker->behind * log2(2 + coverage->outcomes[blocker->side].rarity);
  }
  reachable_free(reachable);
  free(covered);
  free(closed);
}

Blockers blockers_list(const Coverage *coverage) {
  Blockers blockers = {0};
  for (uint32_t side = 0; side < coverage->points.first_function; side++)
    if (is_blocked(coverage, side) && !coverage->outcomes[side].tests_allocation)
      vec_push(&blockers, (Blocker){.side = side, .waits_on = SITES_NONE});
  return blockers;
}

Blockers blockers_find(const Coverage *coverage) {
  Blockers blockers = {.diagnosis = diagnosis_new(coverage)};
  for (uint32_t side = 0; side < coverage->points.first_function; side++) {
    if (!is_blocked(coverage, side))
      continue;
    uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT];
    approach_inputs(&coverage->approaches[side], inputs);
    Blocker blocker = {side, .arrivals = count_arrivals(coverage, coverage_site_of(coverage, side)),
                       .closest = inputs[0],
                       .waits_on = diagnosis_waits_on(blockers.diagnosis, side),
                       .suspected = reason_suspect(blockers.diagnosis, side)};
    if (blocker.suspected && blocker.suspected->is_set_aside)
      vec_push(&blockers.set_aside, blocker);
    else
      vec_push(&blockers, blocker);
  }
  score(coverage, &blockers);
  vec_sort(&blockers, compare_blockers);
  discount_repeats(coverage, &blockers);
  vec_sort(&blockers, compare_blockers);
  put_awaited_first(&blockers);
  return blockers;
}

uint32_t blockers_gate(const Blockers *blockers, LLVMValueRef instruction) {
  return blockers->diagnosis ? openings_of_code(&blockers->diagnosis->openings, instruction).gate
                             : SITES_NONE;
}

void blockers_free(Blockers *blockers) {
  vec_each (blocker, blockers) {
    attack_free(&blocker->attack);
    judgement_free(&blocker->judgement);
  }
  vec_free(blockers);
  vec_free(&blockers->set_aside);
  diagnosis_free(blockers->diagnosis);
  blockers->diagnosis = NULL;
}
