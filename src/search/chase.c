/* The paper's two algorithms. A trace holds only the branches that data flows to, so a run is lined
 * up with the path by sites, and the probe measures the overlap. That counts each outcome once, or
 * spinning in a loop would raise it. */
#include "search/chase.h"
#include "concolic/variations.h"

#include "search/expansion.h"

enum { START_SIZE = 64, GROWTH_BYTE = 'a' };

/* In a loop one branch comes up for every byte. Negating it in later rounds shows nothing more. */
enum { ROUNDS_TRIED = 2 };

typedef struct {
  Worker *worker;
  const Sites *sites;
  const ModelOutcome *outcomes;
  const Path *path;
  Map wanted; /* the path's outcomes: the last run that took each */
  uint32_t runs;
  Result result;
} Chase;

static bool is_over(const Chase *chase) {
  return chase->worker->search->halt || chase->result.overlap == chase->result.outcome_count;
}

static uint32_t count_overlap(Chase *chase, const Findings *findings, bool *is_new) {
  const Search *search = chase->worker->search;
  uint32_t overlap = 0;
  chase->runs++;
  vec_each (finding, findings) {
    *is_new |= !search->covered[finding->point];
    if (finding->point >= search->outcome_count)
      continue;
    uint32_t *last_run = map_find(&chase->wanted, chase->outcomes[finding->point].side);
    if (last_run && *last_run != chase->runs) {
      *last_run = chase->runs;
      overlap++;
    }
  }
  return overlap;
}

static void count_run(Search *search) {
  search->runs_by[TECHNIQUE_BRANCH]++;
  if (++search->runs == search->run_limit)
    search->halt = true;
}

/* Runs the candidate, keeps it as a seed if it is worth that, and returns its overlap. */
static uint32_t run_candidate(Chase *chase) {
  Worker *worker = chase->worker;
  Search *search = worker->search;
  Error error;
  if (worker->candidate.count > search->options.launch->limits.max_size)
    return 0;
  const Job *job =
      executor_run_one(worker->fresh, worker->candidate.items, worker->candidate.count, 0, &error);
  if (!job) {
    search_fail(search, &error);
    return 0;
  }
  bool is_new = job_faulted(job);
  uint32_t overlap =
      count_overlap(chase, executor_findings(worker->fresh, job, search->point_count), &is_new);
  if (is_new) {
    Bytes input = {0};
    vec_append(&input, worker->candidate.items, worker->candidate.count);
    seeds_confirm(worker, &input, SOURCE_SEARCH);
    faults_settle(worker);
    candidate_set(&worker->candidate, input.items, input.count);
    vec_free(&input);
  }
  count_run(search);
  search->halt |= search->options.target_count &&
                  search_status(search).targets_reached == search->options.target_count;
  return overlap;
}

static void adopt_candidate(Chase *chase, uint32_t overlap) {
  candidate_set(&chase->result.input, chase->worker->candidate.items,
                chase->worker->candidate.count);
  chase->result.overlap = overlap;
}

static bool trace_input(Chase *chase) {
  if (is_over(chase) || !expand_trace(chase->worker, &chase->result.input))
    return false;
  solver_begin(chase->worker->solver, &chase->worker->trace.formula);
  return true;
}

static uint32_t outcome_of(const Chase *chase, const Event *event) {
  return chase->sites->sites.items[event->site].first_outcome +
         trace_side(&chase->worker->trace, chase->sites, event);
}

/* Makes the candidate an input that runs as the traced one up to the event, and then takes `side`.
 */
static bool negate(Chase *chase, const Event *event, uint32_t side) {
  Worker *worker = chase->worker;
  const Site *site = &chase->sites->sites.items[event->site];
  bool is_on_path = map_find(&chase->wanted, side) != NULL;
  for (uint32_t outcome = side; outcome < site->first_outcome + site->outcome_count; outcome++) {
    if (chase->outcomes[outcome].side == side &&
        solver_find(worker->solver,
                    variations_side_goal(site, event->node, outcome - site->first_outcome),
                    is_on_path, &worker->answer) &&
        worker->answer.keeps_prefix && worker->answer.changes.count) {
      candidate_apply(&worker->candidate, &worker->trace.formula, &worker->answer, GROWTH_BYTE);
      return true;
    }
  }
  if (is_on_path && chase->result.blocker == MODEL_NONE)
    chase->result.blocker = side;
  return false;
}

/* The first place in the path, from `first` on, where it passes a site; or else its length. */
static size_t find_site(const Chase *chase, uint32_t site, size_t first) {
  while (first < chase->path->branches.count &&
         chase->sites->site_of_outcome.items[chase->path->branches.items[first].outcome] != site)
    first++;
  return first;
}

/* Assumes the trace's branches up to the first that leaves the path, which it returns; or NULL. */
static const Event *find_mismatch(Chase *chase, size_t *place) {
  size_t next = 0;
  vec_each (event, &chase->worker->trace.events) {
    if (event->kind != EVENT_BRANCH)
      continue;
    *place = find_site(chase, event->site, next);
    if (*place < chase->path->branches.count) {
      if (chase->outcomes[outcome_of(chase, event)].side !=
          chase->path->branches.items[*place].outcome)
        return event;
      next = *place + 1;
    }
    flips_assume(chase->worker, event);
  }
  return NULL;
}

static void follow_in_order(Chase *chase) {
  for (size_t place, settled = 0; trace_input(chase); settled = place + 1) {
    const Event *event = find_mismatch(chase, &place);
    if (!event || place < settled ||
        !negate(chase, event, chase->path->branches.items[place].outcome))
      return;
    adopt_candidate(chase, run_candidate(chase));
  }
}

/* Tries the sides that the path takes at the event's site, or all if it does not pass there. */
static bool improve_at(Chase *chase, const Event *event) {
  const Site *site = &chase->sites->sites.items[event->site];
  uint32_t taken = chase->outcomes[outcome_of(chase, event)].side;
  bool is_passed = find_site(chase, event->site, 0) < chase->path->branches.count;
  for (uint32_t side = site->first_outcome;
       side < site->first_outcome + site->outcome_count && !is_over(chase); side++) {
    if (side == taken || chase->outcomes[side].side != side ||
        (is_passed && !map_find(&chase->wanted, side)) || !negate(chase, event, side))
      continue;
    uint32_t overlap = run_candidate(chase);
    if (overlap > chase->result.overlap) {
      adopt_candidate(chase, overlap);
      return true;
    }
  }
  return false;
}

static void raise_overlap(Chase *chase) {
  const Trace *trace = &chase->worker->trace;
  Map rounds = {0};
  size_t first = 0; /* of the branches that have not had their turn */
  for (bool has_improved = true; has_improved && trace_input(chase);) {
    has_improved = false;
    for (size_t i = 0, branch = 0; i < trace->events.count && !has_improved; i++) {
      Event event = trace->events.items[i];
      if (event.kind != EVENT_BRANCH)
        continue;
      if (branch++ >= first &&
          (*map_at(&rounds, hash_mix(event.site, event.stack)))++ < ROUNDS_TRIED) {
        has_improved = improve_at(chase, &event);
        first = branch;
      }
      if (!has_improved)
        flips_assume(chase->worker, &event);
    }
  }
  map_free(&rounds);
}

/* Whether the best input takes the outcome that some earlier one could not. */
static bool got_past_blocker(Chase *chase) {
  if (chase->worker->search->halt)
    return false;
  candidate_set(&chase->worker->candidate, chase->result.input.items, chase->result.input.count);
  run_candidate(chase);
  return map_get(&chase->wanted, chase->result.blocker) == chase->runs;
}

Result chase_path(Worker *worker, const Model *model, const Path *path, PursuitKind kind) {
  Chase chase = {worker, model_sites(model), model_outcomes(model), path,
                 .result = {.blocker = MODEL_NONE}};
  Result *result = &chase.result;
  vec_each (branch, &path->branches)
    result->outcome_count += map_add(&chase.wanted, branch->outcome);
  vec_resize(&worker->candidate, MIN(START_SIZE, worker->search->options.launch->limits.max_size));
  vec_each (byte, &worker->candidate)
    *byte = (uint8_t)(' ' + random_below(&worker->random, '~' - ' ' + 1));
  adopt_candidate(&chase, run_candidate(&chase));
  (kind == PURSUIT_IP ? follow_in_order : raise_overlap)(&chase);
  result->fate = result->overlap == result->outcome_count                    ? FATE_REACHED
                 : result->blocker == MODEL_NONE || got_past_blocker(&chase) ? FATE_PARTIAL
                                                                             : FATE_BLOCKED;
  map_free(&chase.wanted);
  return *result;
}
