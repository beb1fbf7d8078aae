/* One search serves all the blockers in turn, so a side may fall while it aims at another. What it
 * finds is confirmed and shortened on the recorder, which is what measured the corpus. */
#include "blockers/attack/attack.h"

#include "blockers/attack/evidence.h"
#include "corpus/minimise.h"
#include "corpus/repeats.h"
#include "run/variants.h"
#include "search/aim.h"

/* Work is counted in steps: the branches, calls and returns of a run, and so many for starting it.
 */
enum {
  STEPS_PER_BLOCKER = 360000000, /* about half a second */
  STEPS_PER_START = 30000,
  BASE_RUNS = 1500,         /* a blocker gets at most these, and so many more for each outcome: */
  RUNS_PER_OUTCOME = 40,    /* a small program is soon known */
  SECONDS_PER_BLOCKER = 10, /* for programs that spend their time out of sight */
  STEPS_COUNTED = 1 << 20,
  DOUBTFUL_SHARE = 8,    /* one that the code rules out gets this part of that */
  REPEATS_SHARE = 40,    /* of the runs, for the long copies of each of two inputs */
  SHORTENING_RUNS = 400, /* each is a fork */
  /* A search without a target comes first. It gets a blocker's share of the work for so many
   * blockers, but no more than one for so many outcomes. */
  BLOCKERS_PER_STUDY = 3,
  OUTCOMES_PER_STUDY = 400,
  STUDIED_INPUTS = 2000, /* more teach the search little of the format */
};

typedef struct {
  const Coverage *coverage;
  const Aimed *aims;
  size_t count;
  Strings executables;
  Recorder *recorder;
  Aim *aim;
  Target target;
  bool has_failed;
  Error *error;
} Attacker;

static void add_input(const Coverage *coverage, uint32_t number, InputList *list) {
  const Input *input = coverage_input(coverage, number);
  Bytes content = {0};
  if (input->ending != ENDING_TIMED_OUT &&
      launch_read_input(coverage->options.launch, input->path, &content, &(Error){0}) &&
      content.count <= coverage->options.launch->limits.max_size)
    input_list_add(list, content.items, content.count);
  vec_free(&content);
}

/* Those that were the first to take some side. */
static InputList telling_inputs(const Coverage *coverage) {
  InputList list = {0};
  Map seen = {0};
  for (uint32_t point = 0; point < coverage->points.first_line && list.count < STUDIED_INPUTS;
       point++) {
    Hits hits = hits_get(&coverage->point_hits, point, CORPUS_ALL);
    if (hits.count && map_add(&seen, hits.first))
      add_input(coverage, hits.first, &list);
  }
  map_free(&seen);
  return list;
}

static bool record(Attacker *attacker, const Bytes *input, uint32_t step_limit,
                   Recording *recording) {
  attacker->has_failed =
      attacker->has_failed ||
      !recorder_run_one(attacker->recorder, input, step_limit, recording, attacker->error);
  return !attacker->has_failed;
}

static bool takes(const Coverage *coverage, const Recording *recording, uint32_t side) {
  const Site *site = coverage_site_of(coverage, side);
  for (uint32_t outcome = side; outcome < site->first_outcome + site->outcome_count; outcome++)
    if (recording->marks[outcome] == MARK_REACHED && coverage->outcomes[outcome].side == side)
      return true;
  return false;
}

/* Keeps the input for each side that it is the first to take, or the first to take and survive. */
static void confirm(Attacker *attacker, const Bytes *input) {
  Recording recording;
  if (!record(attacker, input, 0, &recording))
    return;
  for (const Aimed *aimed = attacker->aims; aimed < attacker->aims + attacker->count; aimed++) {
    Attack *attack = aimed->attack;
    bool faults = job_faulted(recording.job);
    if (!takes(attacker->coverage, &recording, aimed->side) ||
        (attack->is_solved && (faults || !attack->faults)))
      continue;
    attack->is_solved = true;
    attack->faults = faults;
    attack->solution.count = 0;
    vec_append(&attack->solution, input->items, input->count);
  }
}

static void collect_solutions(Attacker *attacker) {
  const Coverage *coverage = attacker->coverage;
  Bytes input = {0};
  for (const Aimed *aimed = attacker->aims; aimed < attacker->aims + attacker->count; aimed++) {
    const Site *site = coverage_site_of(coverage, aimed->side);
    for (uint32_t outcome = aimed->side; outcome < site->first_outcome + site->outcome_count;
         outcome++)
      if ((!aimed->attack->is_solved || aimed->attack->faults) &&
          coverage->outcomes[outcome].side == aimed->side &&
          aim_solution(attacker->aim, outcome, &input))
        confirm(attacker, &input);
  }
  InputList faulting = aim_take_faulting(attacker->aim);
  vec_each (crash, &faulting)
    confirm(attacker, crash);
  input_list_free(&faulting);
  vec_free(&input);
}

static uint64_t affordable_runs(Attacker *attacker, const InputList *inputs) {
  Recording recording = {0};
  if (inputs->count)
    record(attacker, &inputs->items[0], STEPS_COUNTED, &recording);
  return MIN(STEPS_PER_BLOCKER / (STEPS_PER_START + (uint64_t)recording.step_count),
             BASE_RUNS + (uint64_t)RUNS_PER_OUTCOME * attacker->coverage->points.first_function);
}

/* An input that sets the state, alone and just before one that tests it. */
static void add_meetings(const Coverage *coverage, uint32_t setter, AimTask *task) {
  Hits hits = hits_get(&coverage->point_hits, setter, CORPUS_ALL);
  size_t count = task->starts.count;
  if (hits.count)
    add_input(coverage, hits.first, &task->starts);
  for (size_t i = 0; i < count && task->starts.count > count; i++) {
    Bytes both = {0};
    vec_append(&both, vec_last(&task->starts).items, vec_last(&task->starts).count);
    vec_append(&both, task->starts.items[i].items, task->starts.items[i].count);
    vec_push(&task->guesses, both);
  }
}

static AimTask plan_task(Attacker *attacker, const Aimed *aimed) {
  const Coverage *coverage = attacker->coverage;
  uint32_t numbers[CLOSEST_COUNT + SAMPLE_COUNT];
  AimTask task = {.seconds = SECONDS_PER_BLOCKER};
  for (unsigned i = 0, count = approach_inputs(&coverage->approaches[aimed->side], numbers);
       i < count; i++)
    add_input(coverage, numbers[i], &task.starts);
  for (const Aimed *earlier = attacker->aims; earlier < aimed; earlier++)
    if (earlier->side == aimed->waits_on && earlier->attack->is_solved)
      input_list_add(&task.starts, earlier->attack->solution.items,
                     earlier->attack->solution.count);
  const Attack *seen = aimed->attack;
  task.runs = affordable_runs(attacker, &task.starts) / (aimed->is_doubtful ? DOUBTFUL_SHARE : 1);
  if (aimed->setter != POINTS_NONE && task.starts.count)
    add_meetings(coverage, aimed->setter, &task);
  /* A test of bytes is for the solver. */
  for (size_t i = 0; (!seen->was_traced || seen->tests_length) && i < MIN(task.starts.count, 2U);
       i++)
    repeats_add(&task.starts.items[i], coverage->options.launch->limits.max_size,
                task.runs / REPEATS_SHARE, &task.guesses);
  return task;
}

static bool aim_at_side(Attacker *attacker, const Aimed *aimed) {
  const Coverage *coverage = attacker->coverage;
  AimTask task = plan_task(attacker, aimed);
  char *name = target_name_outcome(coverage->sites, aimed->side);
  Target previous = attacker->target;
  AimEffort effort = {0};
  attacker->target = (Target){0};
  /* A branch without a place in the source cannot be named, and so not aimed at. */
  bool ok = !target_find(coverage->options.model, name, &attacker->target, &(Error){0}) ||
            aim_at(attacker->aim, &attacker->target, &task, &effort, attacker->error);
  aimed->attack->runs = effort.runs;
  aimed->attack->is_exhausted = effort.is_exhausted;
  target_free(&previous);
  input_list_free(&task.starts);
  input_list_free(&task.guesses);
  free(name);
  collect_solutions(attacker);
  return ok && !attacker->has_failed;
}

typedef struct {
  Attacker *attacker;
  const Aimed *aimed;
  unsigned runs;
} Shortening;

static Trial still_takes(void *context, const Bytes *candidate) {
  Shortening *shortening = context;
  Recording recording;
  if (shortening->runs++ >= SHORTENING_RUNS ||
      !record(shortening->attacker, candidate, 0, &recording) ||
      recording.job->ending == ENDING_TIMED_OUT)
    return TRIAL_NO_MORE;
  bool faults = job_faulted(recording.job);
  if (!takes(shortening->attacker->coverage, &recording, shortening->aimed->side) ||
      faults > shortening->aimed->attack->faults)
    return TRIAL_LOST;
  shortening->aimed->attack->faults = faults;
  return TRIAL_KEPT;
}

static bool search_all(Attacker *attacker) {
  const Coverage *coverage = attacker->coverage;
  size_t shares = MIN(attacker->count / BLOCKERS_PER_STUDY,
                      coverage->points.first_function / OUTCOMES_PER_STUDY)
                      ?: 1;
  AimTask study = {telling_inputs(coverage), .seconds = (double)(SECONDS_PER_BLOCKER * shares)};
  study.runs = shares * affordable_runs(attacker, &study.starts);
  SearchOptions options = {.program = coverage->options.program,
                           .executables = &attacker->executables,
                           .launch = coverage->options.launch,
                           .model = coverage->options.model};
  attacker->aim = aim_start(&options, &study, attacker->error);
  input_list_free(&study.starts);
  bool ok = attacker->aim;
  if (ok) {
    confirm(attacker, &(Bytes){0}); /* the search keeps no empty input */
    collect_solutions(attacker);
  }
  for (const Aimed *aimed = attacker->aims; ok && aimed < attacker->aims + attacker->count; aimed++)
    ok = aimed->attack->is_solved || aim_at_side(attacker, aimed);
  aim_stop(attacker->aim);
  target_free(&attacker->target);
  for (const Aimed *aimed = attacker->aims; ok && aimed < attacker->aims + attacker->count; aimed++)
    minimise(&aimed->attack->solution, still_takes, &(Shortening){attacker, aimed, 0});
  return ok && !attacker->has_failed;
}

static bool trace_all(const Coverage *coverage, const Aimed *aims, size_t count, Error *error) {
  Strings paths = {0};
  ExecutorOptions options = {.launch = coverage->options.launch, .fresh = true};
  if (program_build(coverage->options.program, (const Variant *[]){&variant_tracer}, 1, &paths,
                    error))
    options.executable = paths.items[0];
  Executor *tracer = options.executable ? executor_start(options, error) : NULL;
  Smt *smt = smt_new();
  bool ok = tracer;
  for (size_t i = 0; ok && i < count; i++)
    ok = evidence_gather(coverage, tracer, smt, aims[i].side, aims[i].attack, error);
  smt_free(smt);
  executor_stop(tracer);
  strings_free(&paths);
  return ok;
}

bool attack_all(const Coverage *coverage, const Aimed *aims, size_t count, Error *error) {
  Attacker attacker = {coverage, aims, count, .error = error};
  bool ok = search_build(coverage->options.program, &attacker.executables, error) &&
            trace_all(coverage, aims, count, error) &&
            (attacker.recorder = recorder_start(&coverage->recorder, error)) &&
            search_all(&attacker);
  recorder_stop(attacker.recorder);
  strings_free(&attacker.executables);
  return ok;
}

void attack_free(Attack *attack) {
  vec_free(&attack->solution);
  strings_free(&attack->unmodelled);
}
