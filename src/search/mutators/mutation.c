#include "search/mutators/mutation.h"

#include "concolic/deflated.h"
#include "search/tuning.h"
#include "solver/digits.h"

#include <assert.h>
#include <math.h>

void mutation_begin(Mutation *mutation, const Entry *entry, Pass pass, Sink sink) {
  mutation->entry = entry;
  mutation->pass = pass;
  mutation->sink = sink;
  mutation->filler = 0;
  mutation->boldness = 1;
  mutation->attempts = 0;
  mutation->is_clean = mutation->is_at_front = false;
}

void mutation_free(Mutation *mutation) {
  vec_free(&mutation->spans);
  vec_free(&mutation->places);
  vec_free(&mutation->candidate);
  vec_free(&mutation->fragment);
  vec_free(&mutation->answer.changes);
  map_free(&mutation->scratch);
  map_free(&mutation->searches);
  vec_free(&mutation->draws);
  vec_free(&mutation->is_drawn);
}

void mutation_find_lengths(Mutation *mutation) {
  if (setting_uses(mutation->means.setting, PART_LENGTHS))
    lengths_find(mutation->trace, &mutation->spans);
  mutation->means.counts[PART_LENGTHS].uses += mutation->spans.count > 0;
}

void mutation_find_places(Mutation *mutation) {
  places_find(mutation->trace, &mutation->places, &mutation->scratch);
}

static double patience_for(const Mutation *mutation, Urgency urgency) {
  if (mutation->pass == PASS_LOOKAHEAD && mutation->is_at_front && mutation->is_clean)
    return INFINITY; /* the next step is what a lookahead is for */
  double patience = urgency == URGENCY_HIGH    ? PATIENCE_HIGH
                    : urgency == URGENCY_USUAL ? PATIENCE_USUAL
                                               : PATIENCE_LOW;
  return patience * mutation->boldness;
}

bool mutation_may_try(Mutation *mutation, uint64_t key, Urgency urgency, double keenness,
                      uint32_t *tries) {
  const Means *means = &mutation->means;
  key = hash_mix(key, mutation->is_clean + mutation->entry->is_valid);
  *tries = tally_get(means->tries, key);
  double odds = 1 + *tries / (patience_for(mutation, urgency) * keenness);
  if ((double)(random_next(means->random) >> 32) * odds * odds > UINT32_MAX ||
      pace_should_stop(means->pace))
    return false;
  tally_add(means->tries, key);
  mutation->attempts++;
  return true;
}

uint64_t mutation_key_for_value(Mutation *mutation, uint64_t family, uint64_t value, bool *is_new) {
  Tally *tally = mutation->means.tries;
  uint64_t key = hash_mix(family, value);
  uint64_t is_known = hash_mix(key, 'v'), family_size = hash_mix(family, 's');
  *is_new = false;
  if (tally_get(tally, is_known))
    return key;
  uint32_t count = tally_get(tally, family_size);
  if (count >= VALUES_PER_KEY)
    return family;
  tally_add(tally, family_size);
  tally_add(tally, is_known);
  *is_new = count > 0;
  return key;
}

static bool solve(Mutation *mutation, Goal goal, bool is_worth_z3) {
  const Means *means = &mutation->means;
  uint64_t calls = solver_statistics(means->solver)->z3_calls;
  bool may_use_z3 =
      is_worth_z3 && setting_uses(means->setting, PART_Z3) && pace_has_time_for_z3(means->pace);
  double started = may_use_z3 ? pace_clock(means->pace) : 0;
  bool found = solver_find(means->solver, goal, may_use_z3, &mutation->answer);
  if (solver_statistics(means->solver)->z3_calls != calls) {
    means->pace->z3_work += pace_clock(means->pace) - started;
    means->counts[PART_Z3].uses++;
  }
  return found && mutation->answer.changes.count;
}

static Change apply_answer(Mutation *mutation) {
  return candidate_apply(&mutation->candidate, &mutation->trace->formula, &mutation->answer,
                         mutation->filler);
}

bool mutation_has_grown_much(const Mutation *mutation) {
  return mutation->candidate.count > mutation->trace->input.count + MUCH_GROWTH;
}

/* An offset that lies beyond the end is met by a longer input, or else by a lower offset. */
static void solve_without_growing(Mutation *mutation, Goal goal, Change *change) {
  Solver *solver = mutation->means.solver;
  Answer *answer = &mutation->answer;
  bool kept_prefix = answer->keeps_prefix, needed_z3 = answer->layer == LAYER_Z3;
  uint32_t limit =
      solver_limit_length(solver, (uint32_t)mutation->trace->input.count + SLIGHT_GROWTH);
  if (solver_find(solver, goal, needed_z3, answer) && answer->changes.count &&
      answer->keeps_prefix >= kept_prefix)
    *change = apply_answer(mutation);
  solver_limit_length(solver, limit);
}

/* For what only a length beyond the solver's usual limit can do. */
static bool solve_by_growing(Mutation *mutation, Goal goal) {
  Solver *solver = mutation->means.solver;
  uint32_t limit = solver_limit_length(solver, (uint32_t)setting_max_size(mutation->means.setting));
  bool found = solver_find(solver, goal, false, &mutation->answer) && mutation->answer.keeps_prefix;
  solver_limit_length(solver, limit);
  return found && mutation->answer.changes.count;
}

bool mutation_solve(Mutation *mutation, Goal goal, bool is_worth_z3, Change *change) {
  bool found = solve(mutation, goal, is_worth_z3) ||
               (is_worth_z3 && trace_node(mutation->trace, goal.node)->mixed &&
                solve_by_growing(mutation, goal));
  if ((!found || !mutation->answer.keeps_prefix) &&
      digits_respell(&mutation->candidate, &mutation->trace->formula, goal,
                     (uint32_t)random_next(mutation->means.random), change))
    return true;
  if (!found)
    return false;
  *change = apply_answer(mutation);
  if (mutation_has_grown_much(mutation))
    solve_without_growing(mutation, goal, change);
  return true;
}

void mutation_offer_value(Mutation *mutation, NodeId node, uint64_t value, bool is_step) {
  value &= node_mask(trace_node(mutation->trace, node)->width);
  Change change;
  if (mutation_solve(mutation, (Goal){node, &value, 1, false}, false, &change))
    mutation_offer(mutation, (Origin){.focus = change.end, .is_step = is_step});
}

bool mutation_pick_fragment(Mutation *mutation, uint64_t state, FragmentKind kind) {
  return fragments_pick(mutation->means.fragments, state, kind, mutation->means.random,
                        &mutation->fragment);
}

void mutation_offer(Mutation *mutation, Origin origin) {
  assert(parts[mutation->maker].technique);
  origin.maker = mutation->maker;
  deflated_seal(mutation->trace, &mutation->candidate);
  mutation->sink.take(mutation->sink.context, &mutation->candidate, origin);
}

void mutation_offer_edited(Mutation *mutation, Origin origin) {
  if (mutation->spans.count && !random_one_in(mutation->means.random, UNADJUSTED_ODDS))
    lengths_adjust(&mutation->spans, &mutation->trace->input, &mutation->candidate);
  mutation_offer(mutation, origin);
}
