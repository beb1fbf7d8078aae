#include "concolic/faults/hunt.h"

#include "base/hash.h"
#include "solver/candidate.h"

enum { BATCH_SIZE = 32 }; /* so that CHECK_LIMIT leaves room for each run of a large program */

/* Extreme values make many runs all but endless, so runs are cut short by their count of accesses,
 * of which the checker does some 100,000 a millisecond. A candidate may make twice as many as its
 * parent, and some more for each turn that it adds to a loop. */
enum {
  PARENT_ACCESS_LIMIT = 1 << 23,
  LEAST_ACCESSES = 1 << 16,
  ACCESSES_PER_TURN = 32,
  ACCESSES_PER_MS = 10000, /* for the clock, which also ends loops that access nothing */
  LEAST_MS = 8,
  TRACER_SLOWNESS = 8,
};

/* Most accesses are guarded, and Z3 takes milliseconds to say so. It starts with enough for a
 * few questions, and each run earns it a little more: about a tenth of the hunt's time in all. */
enum { Z3_FIRST_STEPS = 10000000, Z3_STEPS_PER_RUN = 400, ACCESSES_PER_Z3_STEP = 32 };

struct Hunt {
  HuntOptions options;
  Executor *checker, *tracer;
  Random random;
  HuntCounts counts;

  /* Of the visit at hand. */
  Bytes input;
  Trace trace;
  Triggers triggers;
  Map headroom; /* by key, as the checker saw it */
  CheckRecords checks;
  uint32_t accesses; /* of the input */
};

Hunt *hunt_new(HuntOptions options, Error *error) {
  Hunt *hunt = memory_new(1, sizeof *hunt);
  hunt->options = options;
  hunt->random.state = options.seed;
  hunt->triggers = (Triggers){&hunt->trace,         options.sites,
                              options.solver,       options.journal,
                              &hunt->random,        options.launch->limits.max_size,
                              .ways = options.ways, .z3_steps = Z3_FIRST_STEPS};
  ExecutorOptions checker = {options.launch, options.checker, .reruns_main = true,
                             .halt = options.halt};
  ExecutorOptions tracer = {options.launch, options.tracer, .halt = options.halt};
  if ((hunt->checker = executor_start(checker, error)) &&
      (hunt->tracer = executor_start(tracer, error)))
    return hunt;
  hunt_free(hunt);
  return NULL;
}

void hunt_free(Hunt *hunt) {
  if (!hunt)
    return;
  executor_stop(hunt->checker);
  executor_stop(hunt->tracer);
  vec_free(&hunt->input);
  trace_free(&hunt->trace);
  triggers_free(&hunt->triggers);
  map_free(&hunt->headroom);
  vec_free(&hunt->checks);
  free(hunt);
}

HuntCounts hunt_counts(const Hunt *hunt) {
  return hunt->counts;
}

static void read_checks(Hunt *hunt, const Job *job) {
  CheckRecord check;
  hunt->checks.count = 0;
  hunt->counts.runs++;
  hunt->counts.accesses += job->breadth;
  for (uint32_t i = 0; i < job->finding_count; i++)
    if (trace_read_check(hunt->checker, hunt->options.sites, job->first_finding + i, &check))
      vec_push(&hunt->checks, check);
}

static void suspect(Hunt *hunt, const FaultCandidate *candidate, const CheckRecord *check) {
  char *sentence = triggers_sentence(check, candidate->recipe);
  hunt->options.suspect(hunt->options.context, &candidate->input, sentence);
  free(sentence);
}

/* A sanitizer is sure to see an access that begins beside its object, and may miss one further off.
 * It stops at the first that it sees. So each of these is a kind of suspect of its own. */
static uint64_t suspect_key(const CheckRecord *check) {
  bool is_near =
      check->offset >= -CHECK_ALIGNMENT && check->offset < (int64_t)check->room + CHECK_ALIGNMENT;
  return hash_mix(check_key(check), check->fault << 2 | check->is_first_fault << 1 | is_near);
}

/* Returns whether the run faulted. */
static bool look_for_faults(Hunt *hunt, const FaultCandidate *candidate, const Job *job) {
  Journal *journal = hunt->options.journal;
  const CheckRecord *first = NULL;
  bool is_new = false;
  vec_each (check, &hunt->checks) {
    if (!check->fault)
      continue;
    first = !first || check->is_first_fault ? check : first;
    if (!is_new || check->is_first_fault)
      is_new |= journal_may_suspect(journal, suspect_key(check));
  }
  if (!first && job->ending == ENDING_CRASHED)
    is_new = journal_may_suspect(journal, hash_bytes(job->frames, 3 * sizeof *job->frames));
  if (is_new)
    suspect(hunt, candidate, first);
  return first || job_faulted(job);
}

/* One more copy of a stretch has brought some operations closer, so that so many will do. */
static void extrapolate(Hunt *hunt, Stretch unit) {
  enum { COUNT_LIMIT = 4 };
  Map counts = {0};
  vec_each (check, &hunt->checks) {
    uint32_t before = map_get(&hunt->headroom, check_key(check));
    if (check->fault || check->headroom >= before || check->object == OBJECT_INPUT ||
        counts.count == COUNT_LIMIT)
      continue;
    uint64_t count = before / (before - check->headroom) + !check_is_division(check);
    if (journal_may_try(hunt->options.journal, hash_mix(check_key(check), unit.end - unit.start),
                        &hunt->random, NULL) &&
        map_add(&counts, count))
      triggers_repeat(&hunt->triggers, unit, count, METHOD_REPEAT);
  }
  map_free(&counts);
}

/* A run that was cut short could have gone on for any time. */
static uint32_t cost_of(Hunt *hunt, const Job *job) {
  bool was_cut = job->breadth >= executor_channel(hunt->checker)->trace.access_limit;
  return was_cut ? PARENT_ACCESS_LIMIT : job->breadth;
}

static void keep_gain(Hunt *hunt, const FaultCandidate *candidate, const Job *job) {
  const HuntOptions *options = &hunt->options;
  Gain gain = journal_note_run(options->journal, &hunt->checks);
  if (gain && options->ways & WAY_HEADROOM)
    journal_queue(options->journal, &candidate->input, (Promise){gain, 0, cost_of(hunt, job)});
  hunt->counts.gains += gain >= GAIN_HEADROOM;
  if ((gain == GAIN_OPERATION || candidate->recipe.is_step) && options->share)
    options->share(options->context, &candidate->input, candidate->recipe.is_step);
}

/* `candidate` is a copy, as extrapolating moves the original. */
static void judge(Hunt *hunt, FaultCandidate candidate, const Job *job) {
  read_checks(hunt, job);
  hunt->triggers.z3_steps += Z3_STEPS_PER_RUN + job->breadth / ACCESSES_PER_Z3_STEP;
  if (job->ending == ENDING_NONE)
    return;
  if (!look_for_faults(hunt, &candidate, job))
    keep_gain(hunt, &candidate, job);
  if (candidate.recipe.method == METHOD_MEASURE)
    extrapolate(hunt, candidate.recipe.stretch);
}

static uint32_t limit_ms(uint32_t accesses) {
  return LEAST_MS + accesses / ACCESSES_PER_MS;
}

static bool run_checker(Hunt *hunt, uint32_t access_limit, Error *error) {
  executor_channel(hunt->checker)->trace.access_limit = access_limit;
  return executor_run(hunt->checker, limit_ms(access_limit), error);
}

/* A power of two, so that most candidates have the same, and can share a batch. */
static uint32_t allowance(const Hunt *hunt, const FaultCandidate *candidate) {
  uint32_t wanted = 2 * hunt->accesses + ACCESSES_PER_TURN * candidate->recipe.turns;
  uint32_t allowed = LEAST_ACCESSES;
  while (allowed < MIN(wanted, PARENT_ACCESS_LIMIT))
    allowed *= 2;
  return allowed;
}

/* Judging adds to the candidates. */
static bool run_candidates(Hunt *hunt, Error *error) {
  const HuntOptions *options = &hunt->options;
  FaultCandidates *candidates = &hunt->triggers.candidates;
  for (size_t next = 0; next < candidates->count && !(options->halt && *options->halt);) {
    size_t batch[BATCH_SIZE], count = 0;
    uint32_t allowed = allowance(hunt, &candidates->items[next]);
    executor_clear(hunt->checker);
    for (; next < candidates->count && count < BATCH_SIZE &&
           allowance(hunt, &candidates->items[next]) == allowed;
         next++) {
      Bytes *input = &candidates->items[next].input;
      if (options->prepare)
        options->prepare(options->context, input);
      if (executor_add(hunt->checker, input->items, input->count))
        batch[count++] = next;
      else if (count)
        break;
    }
    if (!run_checker(hunt, allowed, error))
      return false;
    for (uint32_t i = 0; i < count; i++)
      judge(hunt, candidates->items[batch[i]], executor_job(hunt->checker, i));
  }
  return true;
}

/* Runs an input by itself. One that faults has no gain. Returns NULL on an error. */
static const Job *examine(Hunt *hunt, const Bytes *input, Gain *gain, Error *error) {
  static const Job not_run;
  executor_clear(hunt->checker);
  if (!executor_add(hunt->checker, input->items, input->count))
    return &not_run;
  if (!run_checker(hunt, PARENT_ACCESS_LIMIT, error))
    return NULL;
  const Job *job = executor_job(hunt->checker, 0);
  read_checks(hunt, job);
  bool has_faulted = look_for_faults(hunt, &(FaultCandidate){.input = *input}, job);
  *gain = has_faulted ? GAIN_NONE : journal_note_run(hunt->options.journal, &hunt->checks);
  return job;
}

static bool is_too_slow(const Job *job) {
  return job->ending == ENDING_NONE || job->ending == ENDING_TIMED_OUT ||
         job->breadth >= PARENT_ACCESS_LIMIT;
}

bool hunt_take(Hunt *hunt, const Bytes *input, bool is_wanted, double bits, Error *error) {
  Gain gain = GAIN_NONE;
  const Job *job = examine(hunt, input, &gain, error);
  if (job && !is_too_slow(job) && (gain || is_wanted))
    journal_queue(hunt->options.journal, input,
                  (Promise){MAX(gain, is_wanted ? GAIN_HEADROOM : GAIN_NONE), bits, job->breadth});
  return job;
}

/* They make a visit worth its trace, and get closer by ways that tracing loses. */
static void add_mutants(Hunt *hunt) {
  const HuntOptions *options = &hunt->options;
  FaultCandidates *candidates = &hunt->triggers.candidates;
  while (options->mutate && options->ways & WAY_HEADROOM && candidates->count < BATCH_SIZE) {
    vec_push(candidates, (FaultCandidate){0});
    Bytes *mutant = &vec_last(candidates).input;
    candidate_set(mutant, hunt->input.items, hunt->input.count);
    options->mutate(options->context, mutant);
    mutant->count = MIN(mutant->count, options->launch->limits.max_size);
  }
}

bool hunt_visit(Hunt *hunt, Error *error) {
  const Bytes *input = &hunt->input;
  if (!journal_next(hunt->options.journal, &hunt->random, &hunt->input))
    return true;
  const Job *job = examine(hunt, input, &(Gain){0}, error);
  if (!job || is_too_slow(job))
    return job;
  hunt->accesses = job->breadth;
  map_clear(&hunt->headroom);
  vec_each (check, &hunt->checks)
    if (check_is_access(check) || check_is_division(check))
      *map_at(&hunt->headroom, check_key(check)) = (uint32_t)MIN(check->headroom, UINT32_MAX);
  if (!trace_record(&hunt->trace, hunt->tracer, hunt->options.sites, input->items, input->count,
                    TRACER_SLOWNESS * limit_ms(hunt->accesses), error))
    return false;
  hunt->counts.traces++;
  hunt->counts.nodes += hunt->trace.nodes.count;
  triggers_clear_candidates(&hunt->triggers);
  triggers_find(&hunt->triggers, &hunt->headroom);
  add_mutants(hunt);
  return run_candidates(hunt, error);
}
