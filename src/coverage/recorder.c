#include "coverage/recorder.h"

#include "base/memory_file.h"
#include "instrument/recorder.h"

#include <sys/mman.h>
#include <unistd.h>

/* Of each run of a batch. Only the pages that a run fills cost anything: at most 32 MB in all. */
enum { BATCH_STEPS = 1 << 18 };

/* Not optimised: a fork costs more than most runs, and optimising more than most corpora. */
const Variant variant_recorder = {
    .name = "recorder", .instrument = instrument_recorder, .runtime = "libbyway-recorder.a"};

struct Recorder {
  const RecorderOptions *options;
  int descriptor;
  RecordArea *area;
  Executor *executor;
  uint32_t queued;
  uint32_t step_limit; /* of the last run */

  IntraReducer *intra;
  Reducer *reducer;
  bool has_one_activation; /* nothing in the program calls the entry */
  bool has_heard;
  PathListener *listener; /* NULL while paths are to be ignored */
  void *context;
};

static void hear_path(void *context, const Path *path) {
  Recorder *recorder = context;
  recorder->has_heard = true;
  if (recorder->listener)
    recorder->listener(recorder->context, path);
}

static bool share_area(Recorder *recorder, Error *error) {
  size_t size = record_size(recorder->options->points->count);
  recorder->area = memory_file_share("byway-record", size, &recorder->descriptor, error);
  return recorder->area;
}

Recorder *recorder_start(const RecorderOptions *options, Error *error) {
  Recorder *recorder = memory_new(1, sizeof *recorder);
  const Sites *sites = model_sites(options->model);
  recorder->options = options;
  recorder->intra = intra_new(options->model, options->depth);
  recorder->reducer = reducer_new(options->model, options->depth, hear_path, recorder);
  recorder->has_one_activation =
      !LLVMGetFirstUse(sites->functions.items[model_entry(options->model)].value);
  if (share_area(recorder, error))
    recorder->executor = executor_start((ExecutorOptions){.launch = options->launch,
                                                          .executable = options->executable,
                                                          .fresh = true,
                                                          .seen = recorder->descriptor},
                                        error);
  if (recorder->executor)
    return recorder;
  recorder_stop(recorder);
  return NULL;
}

void recorder_stop(Recorder *recorder) {
  if (!recorder)
    return;
  executor_stop(recorder->executor);
  if (recorder->area)
    munmap(recorder->area, record_size(recorder->options->points->count));
  if (recorder->descriptor >= 0)
    close(recorder->descriptor);
  intra_free(recorder->intra);
  reducer_free(recorder->reducer);
  free(recorder);
}

bool recorder_add(Recorder *recorder, const Bytes *input) {
  if (!recorder->queued)
    executor_clear(recorder->executor);
  if (recorder->queued == RECORD_JOB_LIMIT ||
      !executor_add(recorder->executor, input->items, input->count))
    return false;
  recorder->queued++;
  return true;
}

static bool run_batch(Recorder *recorder, uint32_t step_limit, Error *error) {
  const Points *points = recorder->options->points;
  memset(recorder->area, 0, record_marks_offset(points->count, recorder->queued));
  recorder->area->entry = points->first_function + model_entry(recorder->options->model);
  recorder->area->step_limit = recorder->step_limit = step_limit;
  recorder->queued = 0;
  return executor_run(recorder->executor, 0, error);
}

bool recorder_run(Recorder *recorder, Error *error) {
  return !recorder->queued || run_batch(recorder, BATCH_STEPS, error);
}

Recording recorder_result(Recorder *recorder, uint32_t index) {
  uint32_t points = recorder->options->points->count, limit = recorder->step_limit;
  uint32_t count = recorder->area->step_counts[index];
  uint8_t *base = (uint8_t *)recorder->area;
  return (Recording){.job = executor_job(recorder->executor, index),
                     .marks = base + record_marks_offset(points, index),
                     .steps = (const uint32_t *)(base + record_steps_offset(points, limit, index)),
                     .step_count = MIN(count, limit),
                     .is_cut = count >= limit};
}

bool recorder_run_one(Recorder *recorder, const Bytes *input, uint32_t step_limit,
                      Recording *recording, Error *error) {
  if (!recorder_add(recorder, input))
    return error_set(error, "an input of %zu bytes is too large\nRaise the limit with --max-size.",
                     input->count);
  if (!run_batch(recorder, step_limit, error))
    return false;
  *recording = recorder_result(recorder, 0);
  return true;
}

static bool is_settled(const Recorder *recorder) {
  return recorder->has_heard && recorder->has_one_activation;
}

bool recorder_reduce(Recorder *recorder, const Recording *recording, PathListener *listener,
                     void *context) {
  const Points *points = recorder->options->points;
  recorder->listener = listener;
  recorder->context = context;
  recorder->has_heard = false;
  for (uint32_t i = 0; i < recording->step_count && !is_settled(recorder); i++) {
    uint32_t step = recording->steps[i];
    if (step < points->first_function)
      reducer_outcome(recorder->reducer, step);
    else if (step < points->first_line)
      reducer_enter(recorder->reducer, step - points->first_function);
    else if (step == STEP_RETURNED)
      reducer_return(recorder->reducer);
  }
  bool is_whole = !recording->is_cut || is_settled(recorder);
  if (recording->is_cut) /* where the steps end, the run did not */
    recorder->listener = NULL;
  reducer_finish(recorder->reducer);
  return is_whole;
}

const IntraPaths *recorder_reduce_functions(Recorder *recorder, const Recording *recording) {
  const Points *points = recorder->options->points;
  for (uint32_t i = 0; i < MIN(recording->step_count, BATCH_STEPS); i++) {
    uint32_t step = recording->steps[i];
    if (step < points->first_function)
      intra_outcome(recorder->intra, step);
    else if (step < points->first_line)
      intra_enter(recorder->intra, step - points->first_function);
    else if (step == STEP_RETURNED)
      intra_return(recorder->intra);
  }
  return intra_finish(recorder->intra, recording->step_count < BATCH_STEPS);
}
