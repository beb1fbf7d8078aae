/* The paper's two algorithms. A trace holds only the branches that data flows to, so a run is lined
 * up with the path by sites, and the probe measures the overlap. That counts each outcome once, or
 * spinning in a loop would raise it. */
#include "search/guided/follow.h"

#include "concolic/goals.h"
#include "search/exec/confirm.h"
#include "search/exec/crashes.h"
#include "search/tuning.h"

typedef struct {
  Runner *runner;
  const Sites *sites;
  const ModelOutcome *outcomes;
  const Path *path;
  Map wanted; /* the path's outcomes: the last run that took each */
  uint32_t runs;
  Result result;
  Bytes candidate;
  Answer answer;
} Follower;

static bool is_over(const Follower *follower) {
  return follower->runner->shared->control.halt ||
         follower->result.overlap == follower->result.outcome_count;
}

static uint32_t count_overlap(Follower *follower, const Findings *findings, bool *is_new) {
  uint32_t overlap = 0;
  follower->runs++;
  vec_each (finding, findings) {
    *is_new |= !frontier_is_covered(&follower->runner->frontier, finding->point);
    if (finding->point >= follower->runner->setting->outcome_count)
      continue;
    uint32_t *last_run = map_find(&follower->wanted, follower->outcomes[finding->point].side);
    if (last_run && *last_run != follower->runs) {
      *last_run = follower->runs;
      overlap++;
    }
  }
  return overlap;
}

/* Runs the candidate, keeps it as a seed if it is worth that, and returns its overlap. */
static uint32_t run_candidate(Follower *follower) {
  Runner *runner = follower->runner;
  Control *control = &runner->shared->control;
  const Bytes *candidate = &follower->candidate;
  const Job *job = candidate->count > setting_max_size(runner->setting)
                       ? NULL
                       : runner_run_fresh(runner, candidate);
  if (!job)
    return 0;
  bool is_new = job_faulted(job);
  uint32_t overlap = count_overlap(
      follower, executor_findings(runner->fresh, job, runner->setting->point_count), &is_new);
  if (is_new)
    confirm_input(runner, candidate, SOURCE_SEARCH, NULL);
  for (Bytes slow; suspects_settle(runner, &slow); vec_free(&slow))
    confirm_input(runner, &slow, SOURCE_SEARCH, NULL);
  runner_count(runner, PART_BRANCH, (Yield){.runs = 1});
  if (control_is_out_of_runs(control) || reaching_is_done(runner->shared->reaching))
    control->halt = true;
  return overlap;
}

static void adopt_candidate(Follower *follower, uint32_t overlap) {
  candidate_set(&follower->result.input, follower->candidate.items, follower->candidate.count);
  follower->result.overlap = overlap;
}

static bool trace_input(Follower *follower) {
  if (is_over(follower) || !tracing_record(follower->runner, &follower->result.input))
    return false;
  solver_begin(follower->runner->solver, &follower->runner->trace.formula);
  return true;
}

static uint32_t outcome_of(const Follower *follower, const Event *event) {
  return follower->sites->sites.items[event->site].first_outcome +
         trace_side(&follower->runner->trace, follower->sites, event);
}

/* Makes the candidate an input that runs as the traced one up to the event, and then takes `side`.
 */
static bool negate(Follower *follower, const Event *event, uint32_t side) {
  Runner *runner = follower->runner;
  const Site *site = &follower->sites->sites.items[event->site];
  bool is_on_path = map_find(&follower->wanted, side) != NULL;
  for (uint32_t outcome = side; outcome < site->first_outcome + site->outcome_count; outcome++) {
    if (follower->outcomes[outcome].side == side &&
        solver_find(runner->solver,
                    goal_of_branch(follower->sites, event, outcome - site->first_outcome),
                    is_on_path, &follower->answer) &&
        follower->answer.keeps_prefix && follower->answer.changes.count) {
      candidate_apply(&follower->candidate, &runner->trace.formula, &follower->answer,
                      FILLER_LETTER);
      return true;
    }
  }
  if (is_on_path && follower->result.blocker == MODEL_NONE)
    follower->result.blocker = side;
  return false;
}

/* The first place in the path, from `first` on, where it passes a site; or else its length. */
static size_t find_site(const Follower *follower, uint32_t site, size_t first) {
  while (first < follower->path->branches.count &&
         follower->sites->site_of_outcome.items[follower->path->branches.items[first].outcome] !=
             site)
    first++;
  return first;
}

/* Assumes the trace's branches up to the first that leaves the path, which it returns; or NULL. */
static const Event *find_mismatch(Follower *follower, size_t *place) {
  size_t next = 0;
  vec_each (event, &follower->runner->trace.events) {
    if (event->kind != EVENT_BRANCH)
      continue;
    *place = find_site(follower, event->site, next);
    if (*place < follower->path->branches.count) {
      if (follower->outcomes[outcome_of(follower, event)].side !=
          follower->path->branches.items[*place].outcome)
        return event;
      next = *place + 1;
    }
    goal_assume_taken(follower->runner->solver, &follower->runner->trace, follower->sites, event);
  }
  return NULL;
}

static void follow_in_order(Follower *follower) {
  for (size_t place, settled = 0; trace_input(follower); settled = place + 1) {
    const Event *event = find_mismatch(follower, &place);
    if (!event || place < settled ||
        !negate(follower, event, follower->path->branches.items[place].outcome))
      return;
    adopt_candidate(follower, run_candidate(follower));
  }
}

/* Tries the sides that the path takes at the event's site, or all if it does not pass there. */
static bool improve_at(Follower *follower, const Event *event) {
  const Site *site = &follower->sites->sites.items[event->site];
  uint32_t taken = follower->outcomes[outcome_of(follower, event)].side;
  bool is_passed = find_site(follower, event->site, 0) < follower->path->branches.count;
  for (uint32_t side = site->first_outcome;
       side < site->first_outcome + site->outcome_count && !is_over(follower); side++) {
    if (side == taken || follower->outcomes[side].side != side ||
        (is_passed && !map_find(&follower->wanted, side)) || !negate(follower, event, side))
      continue;
    uint32_t overlap = run_candidate(follower);
    if (overlap > follower->result.overlap) {
      adopt_candidate(follower, overlap);
      return true;
    }
  }
  return false;
}

static void raise_overlap(Follower *follower) {
  const Trace *trace = &follower->runner->trace;
  Map rounds = {0};
  size_t first = 0; /* of the branches that have not had their turn */
  for (bool has_improved = true; has_improved && trace_input(follower);) {
    has_improved = false;
    for (size_t i = 0, branch = 0; i < trace->events.count && !has_improved; i++) {
      Event event = trace->events.items[i];
      if (event.kind != EVENT_BRANCH)
        continue;
      if (branch++ >= first &&
          (*map_at(&rounds, hash_mix(event.site, event.stack)))++ < GUIDED_ROUNDS_TRIED) {
        has_improved = improve_at(follower, &event);
        first = branch;
      }
      if (!has_improved)
        goal_assume_taken(follower->runner->solver, &follower->runner->trace, follower->sites,
                          &event);
    }
  }
  map_free(&rounds);
}

/* Whether the best input takes the outcome that some earlier one could not. */
static bool got_past_blocker(Follower *follower) {
  if (follower->runner->shared->control.halt)
    return false;
  candidate_set(&follower->candidate, follower->result.input.items, follower->result.input.count);
  run_candidate(follower);
  return map_get(&follower->wanted, follower->result.blocker) == follower->runs;
}

Result follow_path(Stage *stage, const Model *model, const Path *path, GuidedKind kind) {
  Follower follower = {stage->runner, model_sites(model), model_outcomes(model), path,
                       .result = {.blocker = MODEL_NONE}};
  Result *result = &follower.result;
  vec_each (branch, &path->branches)
    result->outcome_count += map_add(&follower.wanted, branch->outcome);
  vec_resize(&follower.candidate, MIN(GUIDED_START_SIZE, setting_max_size(stage->runner->setting)));
  vec_each (byte, &follower.candidate)
    *byte = (uint8_t)(' ' + random_below(&stage->runner->random, '~' - ' ' + 1));
  adopt_candidate(&follower, run_candidate(&follower));
  (kind == GUIDED_IP ? follow_in_order : raise_overlap)(&follower);
  result->fate = result->overlap == result->outcome_count                       ? FATE_REACHED
                 : result->blocker == MODEL_NONE || got_past_blocker(&follower) ? FATE_PARTIAL
                                                                                : FATE_BLOCKED;
  map_free(&follower.wanted);
  vec_free(&follower.candidate);
  vec_free(&follower.answer.changes);
  return *result;
}
