#include "search/feedback/reaching.h"

#include "coverage/recorder.h"

#include <assert.h>
#include <pthread.h>

struct Reaching {
  const Setting *setting;
  const Target *targets;
  size_t count;
  _Atomic uint32_t *seeds; /* for each target, a seed's number plus one */
  _Atomic size_t reached;

  Points points;
  Strings executables;
  RecorderOptions options;
  pthread_mutex_t lock; /* over the recorder */
  Recorder *recorder;
};

static bool is_side(const Target *target) {
  return !target->functions.count && !target->instructions.count;
}

static bool start_recorder(Reaching *reaching, Error *error) {
  const SearchOptions *options = &reaching->setting->options;
  reaching->points = points_index(reaching->setting->sites);
  if (!program_build(options->program, (const Variant *[]){&variant_recorder}, 1,
                     &reaching->executables, error))
    return false;
  reaching->options = (RecorderOptions){.launch = options->launch,
                                        .executable = reaching->executables.items[0],
                                        .points = &reaching->points,
                                        .model = options->targets->model,
                                        .depth = 1};
  return (reaching->recorder = recorder_start(&reaching->options, error));
}

static void set_targets(Reaching *reaching, const Target *targets, size_t count) {
  free((void *)reaching->seeds);
  reaching->targets = targets;
  reaching->count = count;
  reaching->seeds = memory_new(count, sizeof *reaching->seeds);
  reaching->reached = 0;
}

Reaching *reaching_new(const Setting *setting, Error *error) {
  Reaching *reaching = memory_new(1, sizeof *reaching);
  reaching->setting = setting;
  pthread_mutex_init(&reaching->lock, NULL);
  set_targets(reaching, setting->options.targets, setting->options.target_count);
  bool needs_recorder = false;
  for (size_t i = 0; i < reaching->count; i++)
    needs_recorder |= !is_side(&reaching->targets[i]);
  if (!needs_recorder || start_recorder(reaching, error))
    return reaching;
  reaching_free(reaching);
  return NULL;
}

void reaching_free(Reaching *reaching) {
  if (!reaching)
    return;
  recorder_stop(reaching->recorder);
  strings_free(&reaching->executables);
  points_free(&reaching->points);
  pthread_mutex_destroy(&reaching->lock);
  free((void *)reaching->seeds);
  free(reaching);
}

void reaching_aim(Reaching *reaching, const Target *targets, size_t count) {
  for (size_t i = 0; i < count; i++)
    assert(is_side(&targets[i]));
  set_targets(reaching, targets, count);
}

uint32_t reaching_distance(const Reaching *reaching, uint32_t point) {
  uint32_t nearest = MODEL_NONE;
  for (size_t i = 0; i < reaching->count && point < reaching->setting->outcome_count; i++)
    nearest = MIN(nearest, reaching->targets[i].distances.items[point]);
  return nearest;
}

bool reaching_is_nearer(const Reaching *reaching, uint32_t outcome, uint32_t other) {
  for (size_t i = 0; i < reaching->count; i++) {
    const uint32_t *distances = reaching->targets[i].distances.items;
    if (!reaching->seeds[i] && distances[outcome] < distances[other])
      return true;
  }
  return false;
}

static bool has_nothing_left_to_decide(const Setting *setting, const Target *target,
                                       const Indices *points) {
  vec_each (point, points) {
    size_t function = *point - setting->outcome_count;
    if (*point < setting->outcome_count ? target->distances.items[*point] == 0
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
  return !has_point; /* a line that holds only a jump: there the probe is right */
}

static bool ask_recorder(Reaching *reaching, const Target *target, const Bytes *input,
                         bool *is_there, Error *error) {
  Recording recording;
  pthread_mutex_lock(&reaching->lock);
  bool ok = recorder_run_one(reaching->recorder, input, 0, &recording, error);
  *is_there = ok && marks_target(&reaching->points, recording.marks, target);
  pthread_mutex_unlock(&reaching->lock);
  return ok;
}

bool reaching_test(Reaching *reaching, const Bytes *input, const Indices *points, Indices *targets,
                   Error *error) {
  for (uint32_t i = 0; i < reaching->count; i++) {
    const Target *target = &reaching->targets[i];
    bool is_there =
        !reaching->seeds[i] && has_nothing_left_to_decide(reaching->setting, target, points);
    if (is_there && !is_side(target) && !ask_recorder(reaching, target, input, &is_there, error))
      return false;
    if (is_there)
      vec_push(targets, i);
  }
  return true;
}

void reaching_credit(Reaching *reaching, const Indices *targets, uint32_t seed) {
  vec_each (target, targets)
    if (atomic_compare_exchange_strong(&reaching->seeds[*target], &(uint32_t){0}, seed + 1))
      reaching->reached++;
}

uint32_t reaching_seed(const Reaching *reaching, size_t target) {
  assert(target < reaching->count);
  return reaching->seeds[target] ? reaching->seeds[target] - 1 : MODEL_NONE;
}

size_t reaching_count(const Reaching *reaching) {
  return reaching->reached;
}

bool reaching_is_done(const Reaching *reaching) {
  return reaching->count && reaching->reached == reaching->count;
}
