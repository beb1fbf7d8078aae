/* Replays a corpus in order, to see which input first fires each fault. */
#include "coverage/planted.h"

#include <math.h>

/* When a run entered a block, in steps from 1; 0 for never. */
typedef struct {
  uint32_t first, last;
} Visits;

typedef struct {
  PlantedFaults *faults;
  const Coverage *coverage;
  Recorder *recorder;
  Vec(Visits) visits; /* by block */
  Indices unfired;
} Firing;

static void keep_rarest(void *context, const Path *path) {
  double *log2_probability = context;
  *log2_probability = fmin(*log2_probability, path->log2_probability);
}

static void note_visits(Firing *firing, const Recording *recording) {
  firing->visits.count = 0;
  vec_resize(&firing->visits, firing->faults->blocks.count);
  for (uint32_t i = 0; i < recording->step_count; i++) {
    uint32_t step = recording->steps[i];
    if (step >= firing->coverage->points.first_function ||
        firing->faults->block_of_outcome[step] == POINTS_NONE)
      continue;
    Visits *visits = &firing->visits.items[firing->faults->block_of_outcome[step]];
    visits->first = visits->first ?: i + 1;
    visits->last = i + 1;
  }
}

static void fire(Firing *firing, uint32_t input, const Recording *recording) {
  double log2_probability = NAN;
  recorder_reduce(firing->recorder, recording, keep_rarest, &log2_probability);
  note_visits(firing, recording);
  for (size_t i = firing->unfired.count; i--;) {
    Fault *fault = &firing->faults->faults.items[firing->unfired.items[i]];
    uint32_t start = firing->visits.items[fault->first].first;
    if (start && start < firing->visits.items[fault->second].last) {
      fault->input = input;
      fault->log2_probability = log2_probability;
      firing->unfired.items[i] = vec_pop(&firing->unfired);
    }
  }
}

bool planted_replay(PlantedFaults *faults, const Coverage *coverage, Error *error) {
  Firing firing = {faults, coverage, .recorder = recorder_start(&coverage->recorder, error)};
  Bytes content = {0};
  for (uint32_t i = 0; i < faults->faults.count; i++)
    vec_push(&firing.unfired, i);
  bool ok = firing.recorder;
  for (uint32_t input = 0; ok && input < coverage->input_count && firing.unfired.count; input++) {
    Recording recording;
    if (coverage_input(coverage, input)->ending != ENDING_NONE &&
        launch_read_input(coverage->options.launch, coverage_input(coverage, input)->path, &content,
                          &(Error){0}) &&
        (ok = recorder_run_one(firing.recorder, &content, RECORD_STEP_LIMIT, &recording, error)))
      fire(&firing, input, &recording);
  }
  recorder_stop(firing.recorder);
  vec_free(&firing.visits);
  vec_free(&firing.unfired);
  vec_free(&content);
  return ok;
}
