#include "search/worker.h"

#include "search/exec/confirm.h"
#include "search/exec/crashes.h"
#include "search/exec/passes.h"
#include "search/tuning.h"

Worker *worker_new(Shared *shared, Knowledge *knowledge, unsigned number, Error *error) {
  Worker *worker = memory_new(1, sizeof *worker);
  if (runner_open(&worker->runner, shared, number, error) &&
      stage_open(&worker->stage, &worker->runner, knowledge, error))
    return worker;
  worker_free(worker);
  return NULL;
}

void worker_free(Worker *worker) {
  stage_close(&worker->stage);
  runner_close(&worker->runner);
  free(worker);
}

static bool has_only_labels(const Setting *setting, const Entry *entry) {
  vec_each (finding, &entry->new_features)
    if (!setting_is_label(setting, finding->point))
      return false;
  return true;
}

/* The trimmed input may reach the new point only thanks to what earlier runs left behind, so the
 * whole one gets a chance too. */
static void confirm_and_schedule(Worker *worker, Entry *entry) {
  Runner *runner = &worker->runner;
  Feedback *feedback = runner->shared->feedback;
  Bytes whole = {0};
  vec_append(&whole, entry->input.items, entry->input.count);
  if (!runner->shared->control.halt)
    stage_run(&worker->stage, PART_TRIM, entry);
  if (entry->input.count < whole.count && feedback_is_unconfirmed(feedback, entry))
    confirm_repaired(runner, &entry->input, entry->origin.source);
  if (feedback_is_unconfirmed(feedback, entry))
    confirm_repaired(runner, &whole, entry->origin.source);
  if (feedback_is_unconfirmed(feedback, entry)) {
    tracing_doubt_checksums(runner);
    feedback_doubt(feedback, entry);
  }
  vec_free(&whole);
  if (has_only_labels(runner->setting, entry)) /* it leads to no new code */
    entry->rank = RANK_CONTEXT;
  runner_schedule(runner, entry);
}

void worker_settle(Worker *worker) {
  Runner *runner = &worker->runner;
  batch_flush(runner);
  for (size_t i = 0; i < runner->unconfirmed.count; i++) /* trimming may add more */
    confirm_and_schedule(worker, runner->unconfirmed.items[i]);
  runner->unconfirmed.count = 0;
  for (Bytes slow; suspects_settle(runner, &slow); vec_free(&slow))
    confirm_input(runner, &slow, SOURCE_SEARCH, NULL);
}

void worker_offer(Worker *worker, const Bytes *input, Source source) {
  batch_offer(&worker->runner, input, (Origin){.source = source});
  if (!executor_count(worker->runner.probe))
    worker_settle(worker);
}

bool worker_visit(Worker *worker) {
  Runner *runner = &worker->runner;
  Visit visit;
  if (!schedule_next(runner->shared->schedule, &runner->random, &visit))
    return false;
  pace_begin_visit(&runner->pace);
  runner->reward = 0;
  double hang_work = runner->hang_work;
  runner->trace_is_recent = false;
  uint64_t runs = runner->shared->control.runs;
  runner_catch_up(runner);
  passes_begin_visit(runner);
  if (visit.stage == PART_NONE)
    stage_run_first(&worker->stage, visit.entry);
  else
    stage_run(&worker->stage, visit.stage, visit.entry);
  worker_settle(worker);
  visit.entry->promise = frontier_count_uncovered(&runner->frontier, &visit.entry->beside);
  passes_end_visit(runner);
  worker->barren_visits = runner->shared->control.runs == runs ? worker->barren_visits + 1 : 0;
  /* Hangs have their own share of the time. Charged with one, a stage would hardly run again. */
  double cost = pace_end_visit(&runner->pace);
  double on_hangs = runner->setting->options.repeatable ? 0 : runner->hang_work - hang_work;
  schedule_done(runner->shared->schedule, visit, runner->reward, MAX(cost - on_hangs, 0));
  return true;
}

enum { RANDOM_BYTES = -1 };

/* Text and binary, short and long. Random bytes can be told apart when they turn up elsewhere. */
static const struct Start {
  uint32_t size;
  int byte;
} starts[] = {{64, FILLER_LETTER}, {64, 0}, {512, 0}, {64, RANDOM_BYTES},
              {512, RANDOM_BYTES}, {0, 0}};

/* Some formats begin far into the file, and a size that is the difference of two pointers cannot be
 * solved for. These count only if they show something that the short ones do not. */
static const uint32_t long_starts[] = {4096, 65536};

static const Bytes *make_start(Worker *worker, struct Start start) {
  Bytes *input = &worker->stage.mutation.candidate;
  vec_resize(input, MIN(start.size, setting_max_size(worker->runner.setting)));
  vec_each (byte, input)
    *byte = (uint8_t)(start.byte == RANDOM_BYTES ? 1 + random_below(&worker->runner.random, 255)
                                                 : (uint32_t)start.byte);
  return input;
}

void worker_start_from_nothing(Worker *worker) {
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    batch_offer(&worker->runner, make_start(worker, starts[i]), (Origin){.is_step = true});
  for (size_t i = 0; i < COUNT_OF(long_starts); i++)
    if (long_starts[i] <= setting_max_size(worker->runner.setting))
      batch_offer(&worker->runner, make_start(worker, (struct Start){long_starts[i], 0}),
                  (Origin){0});
  worker_settle(worker);
}

/* Whether the trace's first message of failure came before the program looked at its input. */
static bool complains_regardless(const Trace *trace) {
  size_t first = 0;
  while (first < trace->events.count && trace->events.items[first].kind == EVENT_OPERANDS)
    first++;
  return trace->job.complained && first >= trace->clean_count && first < trace->events.count;
}

uint32_t worker_calibrate(Worker *worker) {
  const Bytes *input = make_start(worker, starts[0]);
  uint32_t count = 0;
  while (count < ROUTINE_MESSAGE_LIMIT && tracing_record(&worker->runner, input) &&
         complains_regardless(&worker->runner.trace))
    worker_set_routine_messages(worker, ++count);
  return count;
}

void worker_set_routine_messages(Worker *worker, uint32_t count) {
  executor_channel(worker->runner.probe)->routine_messages = count;
  executor_channel(worker->runner.fresh)->routine_messages = count;
  executor_channel(worker->runner.tracer)->routine_messages = count;
}
