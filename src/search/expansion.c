/* What every maker of candidates uses.
 *
 * A trace has thousands of events, and nearly all were seen in the traces before. So each thing
 * that can be tried has a key, and the odds of trying it fall with the times that it was tried:
 * what is new or rare gets its turn at once, and what is common still now and then. */
#include "search/expansion.h"

#include "solver/digits.h"

#include <math.h>

/* How many tries it takes for the odds to fall to a quarter. A key that is met n times is then
 * tried about as often as the cube root of n. */
static double patience_for(const Expansion *expansion, Urgency urgency) {
  static const double patience[] = {[URGENCY_LOW] = 0.4, [URGENCY_USUAL] = 1, [URGENCY_HIGH] = 4};
  if (expansion->manner == MANNER_PASSING && expansion->is_at_front && expansion->is_clean)
    return INFINITY;
  double boldness = expansion->manner == MANNER_AGAIN ? expansion->worker->boldness : 1;
  return patience[urgency] * boldness * expansion->keenness;
}

bool expansion_may_try(Expansion *expansion, uint64_t key, Urgency urgency, uint32_t *tries) {
  Worker *worker = expansion->worker;
  key = hash_mix(key, expansion->is_clean + expansion->entry->is_valid);
  *tries = tally_get(&worker->search->tries, key);
  double odds = 1 + *tries / patience_for(expansion, urgency);
  if ((double)(random_next(&worker->random) >> 32) * odds * odds > UINT32_MAX ||
      worker_should_stop(worker))
    return false;
  tally_add(&worker->search->tries, key);
  expansion->attempts++;
  return true;
}

uint64_t expansion_vary_key(Expansion *expansion, uint64_t family, uint64_t value, bool *is_new) {
  enum { VALUE_LIMIT = 400 };
  Tally *tally = &expansion->worker->search->tries;
  uint64_t key = hash_mix(family, value), mark = hash_mix(key, 'v'), size = hash_mix(family, 's');
  *is_new = false;
  if (tally_get(tally, mark))
    return key;
  uint32_t count = tally_get(tally, size);
  if (count >= VALUE_LIMIT)
    return family;
  tally_add(tally, size);
  tally_add(tally, mark);
  *is_new = count > 0;
  return key;
}

/* A call takes as long as some hundred runs, and on most programs seldom finds what the other
 * layers miss. It gets more of the time once there is little else to do. */
static bool has_time_for_z3(const Worker *worker) {
  const double allowance = 0.1, share = worker->search->is_drained ? 0.3 : 0.04;
  return worker->z3_work < allowance + share * worker->own_work;
}

static bool solve(Expansion *expansion, Goal goal, bool is_worth_z3) {
  Worker *worker = expansion->worker;
  uint64_t calls = solver_statistics(worker->solver)->z3_calls;
  bool may_use_z3 = is_worth_z3 && has_time_for_z3(worker);
  double started = may_use_z3 ? worker_clock(worker) : 0;
  bool found = solver_find(worker->solver, goal, may_use_z3, &worker->answer);
  if (solver_statistics(worker->solver)->z3_calls != calls)
    worker->z3_work += worker_clock(worker) - started;
  return found && worker->answer.changes.count;
}

static Change apply_answer(Expansion *expansion) {
  Worker *worker = expansion->worker;
  return candidate_apply(&worker->candidate, &expansion->trace->formula, &worker->answer,
                         expansion->filler);
}

/* An offset that lies beyond the end is met by a longer input or by a lower offset. All that the
 * search makes of a long one is long too, and many times slower. */
static void solve_without_growing(Expansion *expansion, Goal goal, Change *change) {
  enum { SLIGHT_GROWTH = 64 };
  Worker *worker = expansion->worker;
  bool kept_prefix = worker->answer.keeps_prefix, needed_z3 = worker->answer.layer == LAYER_Z3;
  uint32_t limit =
      solver_limit_length(worker->solver, (uint32_t)expansion->trace->input.count + SLIGHT_GROWTH);
  if (solver_find(worker->solver, goal, needed_z3, &worker->answer) &&
      worker->answer.changes.count && worker->answer.keeps_prefix >= kept_prefix)
    *change = apply_answer(expansion);
  solver_limit_length(worker->solver, limit);
}

bool expansion_solve(Expansion *expansion, Goal goal, bool is_worth_z3, Change *change) {
  Worker *worker = expansion->worker;
  bool found = solve(expansion, goal, is_worth_z3);
  if ((!found || !worker->answer.keeps_prefix) &&
      digits_respell(&worker->candidate, &expansion->trace->formula, goal,
                     (uint32_t)random_next(&worker->random), change))
    return true;
  if (!found)
    return false;
  *change = apply_answer(expansion);
  if (expansion_has_grown_much(expansion))
    solve_without_growing(expansion, goal, change);
  return true;
}

/* Draws a stroll's next step from the candidates, mostly from those that go forward. */
static void consider_step(Expansion *expansion, Origin origin) {
  enum { FORWARD_WEIGHT = 8 };
  Worker *worker = expansion->worker;
  uint32_t weight = origin.focus >= expansion->entry->origin.focus ? FORWARD_WEIGHT : 1;
  worker->step_weight += weight;
  if (random_below(&worker->random, worker->step_weight) < weight) {
    candidate_set(&worker->step.input, worker->candidate.items, worker->candidate.count);
    worker->step.origin = origin;
  }
}

void expansion_offer(Expansion *expansion, Origin origin) {
  enum { UNADJUSTED_ODDS = 8 }; /* the field may have been no length after all */
  Worker *worker = expansion->worker;
  if (worker->spans.count && !random_one_in(&worker->random, UNADJUSTED_ODDS))
    lengths_adjust(&worker->spans, &expansion->trace->input, &worker->candidate);
  if (worker->is_strolling && expansion->is_clean &&
      (origin.technique == TECHNIQUE_BRANCH || origin.technique == TECHNIQUE_TOKEN))
    consider_step(expansion, origin);
  batch_offer(worker, origin);
}
