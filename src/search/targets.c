#include "search/targets.h"

#include "coverage/recorder.h"

struct Witness {
  Points points;
  Strings executables;
  RecorderOptions options;
  Recorder *recorder;
  pthread_mutex_t lock;
};

bool targets_open(Search *search, Error *error) {
  const SearchOptions *options = &search->options;
  if (!options->target_count)
    return true;
  struct Witness *witness = search->witness = memory_new(1, sizeof *witness);
  pthread_mutex_init(&witness->lock, NULL);
  witness->points = points_index(search->sites);
  if (!program_build(options->program, (const Variant *[]){&variant_recorder}, 1,
                     &witness->executables, error))
    return false;
  witness->options = (RecorderOptions){options->launch, witness->executables.items[0],
                                       &witness->points, options->targets->model, .depth = 1};
  return (witness->recorder = recorder_start(&witness->options, error));
}

void targets_close(Search *search) {
  struct Witness *witness = search->witness;
  if (!witness)
    return;
  recorder_stop(witness->recorder);
  strings_free(&witness->executables);
  points_free(&witness->points);
  pthread_mutex_destroy(&witness->lock);
  free(witness);
}

static bool has_nothing_left_to_decide(const Search *search, const Target *target,
                                       const Indices *points) {
  vec_each (point, points) {
    size_t function = *point - search->outcome_count;
    if (*point < search->outcome_count ? target->distances.items[*point] == 0
                                       : function < target->function_distances.count &&
                                             target->function_distances.items[function] == 0)
      return true;
  }
  return target->entry_distance == 0;
}

static bool marks_target(const Points *points, const uint8_t *marks, const Target *target) {
  vec_each (function, &target->functions)
    if (marks[points->first_function + *function] == MARK_REACHED)
      return true;
  bool has_point = target->functions.count;
  vec_each (instruction, &target->instructions) {
    uint32_t point = points_line_of(points, *instruction);
    if (point != POINTS_NONE && marks[point] == MARK_REACHED)
      return true;
    has_point |= point != POINTS_NONE;
  }
  return !has_point; /* a side, or a line that holds only a jump: there the probe is right */
}

static bool is_witnessed(Search *search, const Target *target, const Bytes *input) {
  struct Witness *witness = search->witness;
  Recording recording;
  Error error;
  pthread_mutex_lock(&witness->lock);
  bool has_run = recorder_run_one(witness->recorder, input, 0, &recording, &error);
  bool is_there = has_run && marks_target(&witness->points, recording.marks, target);
  pthread_mutex_unlock(&witness->lock);
  if (!has_run)
    search_fail(search, &error);
  return is_there;
}

Indices targets_reached_by(Search *search, const Bytes *input, const Indices *points) {
  Indices reached = {0};
  for (uint32_t i = 0; i < search->options.target_count; i++) {
    const Target *target = &search->options.targets[i];
    if (!search->target_seeds.items[i] && has_nothing_left_to_decide(search, target, points) &&
        is_witnessed(search, target, input))
      vec_push(&reached, i);
  }
  return reached;
}
