/* Each input at hand is traced, and the variations that its trace suggests are run. One that still
 * comes to the branch, and gets closer or does something new, is the next at hand. That is how a
 * keyword which a callee reads byte by byte falls. */
#include "blockers/attack.h"

#include "base/file.h"
#include "base/hash.h"
#include "blockers/evidence.h"
#include "solver/candidate.h"

/* Work is counted, not timed, in units of roughly a microsecond. */
enum {
  EFFORT_LIMIT = 800000,
  EFFORT_PER_RUN = 700,
  EFFORT_PER_BYTE = 1,
  NODES_PER_EFFORT = 10,
  SOLVER_STEPS_PER_EFFORT = 100,
};

typedef struct {
  Variation variation;
  uint32_t origin;
} Attempt;

struct Attacker {
  const Coverage *coverage;
  Recorder *recorder;
  Executor *tracer;
  Trace trace;

  /* Of the attack at hand. */
  Attack *attack;
  uint32_t side;
  Solver *solver;
  Vec(Attempt) pending; /* the last is next */
  Map tried;
  uint8_t *best_marks;
  uint64_t effort;
};

Attacker *attacker_start(const Coverage *coverage, const char *tracer, Error *error) {
  Attacker *attacker = memory_new(1, sizeof *attacker);
  attacker->coverage = coverage;
  attacker->best_marks = memory_new(coverage->points.first_function + 1, 1);
  ExecutorOptions options = {
      .launch = coverage->options.launch, .executable = tracer, .fresh = true};
  if ((attacker->recorder = recorder_start(&coverage->recorder, error)) &&
      (attacker->tracer = executor_start(options, error)))
    return attacker;
  attacker_stop(attacker);
  return NULL;
}

void attacker_stop(Attacker *attacker) {
  if (!attacker)
    return;
  recorder_stop(attacker->recorder);
  executor_stop(attacker->tracer);
  trace_free(&attacker->trace);
  vec_free(&attacker->pending);
  map_free(&attacker->tried);
  free(attacker->best_marks);
  free(attacker);
}

static void charge(Attacker *attacker, const Job *job) {
  attacker->effort += EFFORT_PER_RUN + EFFORT_PER_BYTE * job->size;
  if (job->ending == ENDING_TIMED_OUT)
    attacker->effort += EFFORT_LIMIT;
}

static bool goes_on(const Attacker *attacker) {
  return !attacker->attack->is_solved &&
         attacker->effort + solver_statistics(attacker->solver)->steps / SOLVER_STEPS_PER_EFFORT <
             EFFORT_LIMIT;
}

typedef struct {
  bool arrives, takes_side, faults;
  bool is_promising;
} Result;

static bool run(Attacker *attacker, const Bytes *input, Result *result, Error *error) {
  const Coverage *coverage = attacker->coverage;
  const Site *site = coverage_site_of(coverage, attacker->side);
  Recording recording;
  if (!recorder_run_one(attacker->recorder, input, 0, &recording, error))
    return false;
  charge(attacker, recording.job);
  *result = (Result){.faults = job_faulted(recording.job)};
  for (uint32_t i = site->first_outcome; i < site->first_outcome + site->outcome_count; i++) {
    result->arrives |= recording.marks[i] == MARK_REACHED;
    result->takes_side |=
        recording.marks[i] == MARK_REACHED && coverage->outcomes[i].side == attacker->side;
  }
  for (uint32_t i = 0; result->arrives && i < coverage->points.first_function; i++) {
    uint8_t mark = recording.marks[i];
    if (mark > attacker->best_marks[i] && (mark == MARK_REACHED || i == attacker->side)) {
      attacker->best_marks[i] = mark;
      result->is_promising = true;
    }
  }
  return true;
}

/* Tries the solution without `size` bytes at `offset`, and keeps it so if that does as well. */
static bool cut_out(Attacker *attacker, size_t offset, size_t size, bool *is_cut, Error *error) {
  Attack *attack = attacker->attack;
  Bytes shorter = {0};
  Result result = {0};
  candidate_set(&shorter, attack->solution.items, attack->solution.count);
  candidate_replace(&shorter, offset, size, "", 0);
  bool ok = run(attacker, &shorter, &result, error);
  if ((*is_cut = result.takes_side && result.faults <= attack->faults)) {
    candidate_set(&attack->solution, shorter.items, shorter.count);
    attack->faults = result.faults;
  }
  vec_free(&shorter);
  return ok;
}

/* Cuts ever smaller pieces from the solution's end and middle, where it has grown. */
static bool shorten(Attacker *attacker, Error *error) {
  const Bytes *solution = &attacker->attack->solution;
  for (size_t size = (solution->count + 1) / 2; size;) {
    bool is_cut;
    if (!cut_out(attacker, solution->count - size, size, &is_cut, error) ||
        (!is_cut && !cut_out(attacker, (solution->count - size) / 2, size, &is_cut, error)))
      return false;
    size = MIN(is_cut ? size : size / 2, solution->count);
  }
  return true;
}

/* Takes over the attempt's bytes. */
static bool try_attempt(Attacker *attacker, Attempt attempt, Error *error) {
  Bytes *input = &attempt.variation.input;
  Result result = {0};
  bool ok = !goes_on(attacker) ||
            input->count > attacker->coverage->options.launch->limits.max_size ||
            !map_add(&attacker->tried, hash_bytes(input->items, input->count)) ||
            run(attacker, input, &result, error);
  if (result.takes_side) {
    Attack *attack = attacker->attack;
    attack->is_solved = true;
    attack->growth = attempt.variation.growth;
    attack->faults = result.faults;
    attack->origin = attempt.origin;
    attack->solution = *input;
    return attack->growth == GROWTH_NONE || shorten(attacker, error);
  }
  /* Bytes that are not there cannot be solved for, so any padding that is read may help. */
  if (result.is_promising || (result.arrives && attempt.variation.is_blank))
    vec_push(&attacker->pending, attempt);
  else
    vec_free(input);
  return ok;
}

static bool try_all(Attacker *attacker, Variations *variations, const Attempt *parent,
                    Error *error) {
  size_t first = attacker->pending.count;
  bool ok = true;
  vec_each (variation, variations) {
    if (variation->growth == GROWTH_NONE && parent->variation.growth != GROWTH_NONE)
      variation->growth = GROWTH_EARLIER;
    if (ok)
      ok = try_attempt(attacker, (Attempt){*variation, parent->origin}, error);
    else
      vec_free(&variation->input);
  }
  vec_free(variations);
  /* The likeliest variations came first, and should be next. */
  for (size_t last = attacker->pending.count; first + 1 < last; first++) {
    Attempt swapped = attacker->pending.items[first];
    attacker->pending.items[first] = attacker->pending.items[--last];
    attacker->pending.items[last] = swapped;
  }
  return ok;
}

static bool expand(Attacker *attacker, const Attempt *attempt, Reach reach, Error *error) {
  const Coverage *coverage = attacker->coverage;
  const Bytes *input = &attempt->variation.input;
  Trace *trace = &attacker->trace;
  Result result;
  if (!run(attacker, input, &result, error) ||
      !trace_record(trace, attacker->tracer, coverage->sites, input->items, input->count, 0, error))
    return false;
  charge(attacker, &trace->job);
  attacker->effort += trace->nodes.count / NODES_PER_EFFORT;
  evidence_gather(trace, coverage->sites, attacker->side, attacker->attack);
  Variations variations =
      variations_from_trace(trace, coverage->sites, attacker->side, attacker->solver, reach);
  return try_all(attacker, &variations, attempt, error);
}

static bool follow_pending(Attacker *attacker, unsigned limit, Error *error) {
  bool ok = true;
  while (attacker->pending.count) {
    Attempt attempt = vec_pop(&attacker->pending);
    if (ok && limit && goes_on(attacker)) {
      limit--;
      ok = expand(attacker, &attempt, REACH_LEAD_UP, error);
    }
    vec_free(&attempt.variation.input);
  }
  return ok;
}

typedef enum { ROUND_DIRECT, ROUND_LEAD_UP, ROUND_LONGER, ROUND_COUNT } Round;

static bool start_from(Attacker *attacker, uint32_t origin, Round round, Error *error) {
  enum { CHAIN_LIMIT = 24 }; /* traces that one start may lead to */
  Attempt start = {.origin = origin};
  Bytes *input = &start.variation.input;
  uint64_t max_size = attacker->coverage->options.launch->limits.max_size;
  bool ok = true;
  if (!file_read(coverage_input(attacker->coverage, origin)->path, input, &(Error){0}) ||
      input->count > max_size) {
    vec_free(input);
    return true;
  }
  memset(attacker->best_marks, 0, attacker->coverage->points.first_function);
  if (round == ROUND_LONGER) {
    Variations longer = variations_longer(input);
    ok = try_all(attacker, &longer, &start, error);
  } else {
    ok = expand(attacker, &start, round == ROUND_DIRECT ? REACH_BRANCH : REACH_LEAD_UP, error);
  }
  vec_free(input);
  return follow_pending(attacker, !ok ? 0 : round == ROUND_DIRECT ? 1 : CHAIN_LIMIT, error) && ok;
}

bool attacker_run(Attacker *attacker, uint32_t side, Attack *attack, Error *error) {
  const Coverage *coverage = attacker->coverage;
  uint32_t origins[CLOSEST_COUNT + SAMPLE_COUNT];
  unsigned count = approach_inputs(&coverage->approaches[side], origins);
  uint8_t *watched =
      &executor_channel(attacker->tracer)
           ->trace.watched[coverage->sites->site_of_outcome.items[side] % WATCH_LIMIT];
  *attack = (Attack){0};
  attacker->attack = attack;
  attacker->side = side;
  attacker->effort = 0;
  attacker->solver = solver_new((uint32_t)coverage->options.launch->limits.max_size, side);
  map_clear(&attacker->tried);

  *watched = true;
  bool ok = true;
  for (unsigned i = 0; ok && i < count && goes_on(attacker); i++)
    ok = start_from(attacker, origins[i], ROUND_DIRECT, error);
  for (unsigned i = 0; i < count; i++)
    for (Round round = ROUND_LEAD_UP; ok && round < ROUND_COUNT && goes_on(attacker); round++)
      ok = start_from(attacker, origins[i], round, error);
  *watched = false;
  solver_free(attacker->solver);
  return ok;
}

void attack_free(Attack *attack) {
  vec_free(&attack->solution);
  strings_free(&attack->unmodelled);
}
