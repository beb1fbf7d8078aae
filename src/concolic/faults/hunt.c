#include "concolic/faults/hunt.h"

#include "base/hash.h"
#include "solver/candidate.h"

enum {
  BATCH_SIZE = 32, /* so that CHECK_LIMIT leaves room for each run of a large program */
  /* Extreme values make many runs endless. Each gets this much, and some times its parent's. */
  LEAST_LIMIT_MS = 8,
  SLOWER_THAN_PARENT = 4,
  TRACER_SLOWNESS = 16,
  PARENT_LIMIT_MS = 100,
};

struct Hunt {
  HuntOptions options;
  Executor *checker, *tracer;
  Random random;
  HuntCounts counts;

  /* Of the visit at hand. */
  Bytes input;
  Trace trace;
  Aim aim;
  Map headroom; /* by key, as the checker saw it */
  CheckRecords checks;
  uint32_t limit_ms;
};

Hunt *hunt_new(HuntOptions options, Error *error) {
  Hunt *hunt = memory_new(1, sizeof *hunt);
  hunt->options = options;
  hunt->random.state = options.seed;
  hunt->aim = (Aim){&hunt->trace,        options.sites, options.solver,
                    options.ledger,      &hunt->random, options.launch->limits.max_size,
                    .ways = options.ways};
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
  aim_free(&hunt->aim);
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
  for (uint32_t i = 0; i < job->finding_count; i++)
    if (trace_read_check(hunt->checker, hunt->options.sites, job->first_finding + i, &check))
      vec_push(&hunt->checks, check);
}

static void suspect(Hunt *hunt, const FaultCandidate *candidate, const CheckRecord *check) {
  char *sentence = aim_sentence(check, candidate->recipe);
  hunt->options.suspect(hunt->options.context, &candidate->input, sentence);
  hunt->counts.suspects++;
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
  Ledger *ledger = hunt->options.ledger;
  const CheckRecord *first = NULL;
  bool is_new = false;
  vec_each (check, &hunt->checks) {
    if (!check->fault)
      continue;
    first = !first || check->is_first_fault ? check : first;
    if (!is_new || check->is_first_fault)
      is_new |= ledger_may_suspect(ledger, suspect_key(check));
  }
  if (!first && job->ending == ENDING_CRASHED)
    is_new = ledger_may_suspect(ledger, hash_bytes(job->frames, 3 * sizeof *job->frames));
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
    if (check->headroom >= before || check->object == OBJECT_INPUT || counts.count == COUNT_LIMIT)
      continue;
    uint64_t count = before / (before - check->headroom) + !check_is_division(check);
    if (ledger_may_try(hunt->options.ledger, hash_mix(check_key(check), unit.end - unit.start),
                       &hunt->random, NULL) &&
        map_add(&counts, count))
      aim_repeat(&hunt->aim, unit, count, METHOD_REPEAT);
  }
  map_free(&counts);
}

static void judge(Hunt *hunt, FaultCandidate candidate, const Job *job) {
  read_checks(hunt, job);
  hunt->counts.runs++;
  if (job->ending == ENDING_NONE || look_for_faults(hunt, &candidate, job))
    return;
  Gain gain = ledger_note_run(hunt->options.ledger, &hunt->checks);
  if (gain && hunt->options.ways & WAY_HEADROOM)
    ledger_queue(hunt->options.ledger, candidate.input.items, candidate.input.count, gain, 0);
  hunt->counts.gains += gain >= GAIN_HEADROOM;
  if (candidate.recipe.method == METHOD_MEASURE)
    extrapolate(hunt, candidate.recipe.stretch);
}

/* Judging adds to the candidates. */
static bool run_candidates(Hunt *hunt, Error *error) {
  const HuntOptions *options = &hunt->options;
  FaultCandidates *candidates = &hunt->aim.candidates;
  for (size_t next = 0; next < candidates->count && !(options->halt && *options->halt);) {
    size_t batch[BATCH_SIZE], count = 0;
    executor_clear(hunt->checker);
    for (; next < candidates->count && count < BATCH_SIZE; next++) {
      Bytes *input = &candidates->items[next].input;
      if (options->prepare && !options->prepare(options->context, input))
        continue;
      if (executor_add(hunt->checker, input->items, input->count))
        batch[count++] = next;
      else if (count)
        break;
    }
    if (!executor_run(hunt->checker, hunt->limit_ms, error))
      return false;
    for (uint32_t i = 0; i < count; i++)
      judge(hunt, candidates->items[batch[i]], executor_job(hunt->checker, i));
  }
  return true;
}

/* Sets the headroom and the time that the input's candidates are held against. */
static void take_measure(Hunt *hunt, const Job *job) {
  read_checks(hunt, job);
  look_for_faults(hunt, &(FaultCandidate){.input = hunt->input}, job);
  ledger_note_run(hunt->options.ledger, &hunt->checks);
  map_clear(&hunt->headroom);
  vec_each (check, &hunt->checks)
    if (check_is_access(check) || check_is_division(check))
      *map_at(&hunt->headroom, check_key(check)) = (uint32_t)MIN(check->headroom, UINT32_MAX);
  hunt->limit_ms = LEAST_LIMIT_MS + SLOWER_THAN_PARENT * (job->nanoseconds / 1000000);
}

bool hunt_visit(Hunt *hunt, Error *error) {
  const Bytes *input = &hunt->input;
  if (!ledger_next(hunt->options.ledger, &hunt->random, &hunt->input))
    return true;
  const Job *job =
      executor_run_one(hunt->checker, input->items, input->count, PARENT_LIMIT_MS, error);
  if (!job || job->ending == ENDING_NONE || job->ending == ENDING_TIMED_OUT)
    return job;
  take_measure(hunt, job);
  if (!trace_record(&hunt->trace, hunt->tracer, hunt->options.sites, input->items, input->count,
                    TRACER_SLOWNESS * hunt->limit_ms, error))
    return false;
  hunt->counts.traces++;
  aim_clear_candidates(&hunt->aim);
  aim_at_faults(&hunt->aim, &hunt->headroom);
  return run_candidates(hunt, error);
}
