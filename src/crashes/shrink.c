#include "crashes/shrink.h"

#include "base/clock.h"
#include "base/map.h"
#include "corpus/cover.h"
#include "corpus/minimise.h"
#include "crashes/recheck.h"

void shrunken_free(Shrunken *results) {
  vec_each (result, results) {
    vec_free(&result->input);
    free(result->cause);
  }
  vec_free(results);
}

/* A whole corpus may show some harmless undefined behaviour. That makes an input a crash only if it
 * is the only one, or has a report. A corpus is recognised by its first sound input. */
static bool are_crashes(Crashes *inputs, Replayer *replayer, bool *answer, Error *error) {
  *answer = true;
  for (size_t i = 0; *answer && i < inputs->count; i++) {
    Crash *crash = &inputs->items[i];
    if (!recheck_crashes(&(Crashes){crash, 1, 1}, replayer, error))
      return false;
    bool is_alone = strcmp(inputs->items[0].path, vec_last(inputs).path) == 0;
    *answer = crash->symptom.is_fatal || (is_alone ? crash->symptom.kind : crash->report.cause);
  }
  vec_each (crash, inputs)
    if (crash->symptom.kind)
      return true;
  *answer = false;
  return true;
}

static bool shrink_crashes(Crashes *inputs, Replayer *replayer, double seconds, Shrunken *results,
                           Error *error) {
  Indices order = crashes_in_order(inputs);
  Map causes = {0};
  bool ok = true;
  vec_each (index, &order) {
    Crash *crash = &inputs->items[*index];
    Shrunk result = {.from = crash->path};
    if (!ok || !crash->symptom.kind || !map_add(&causes, crash->symptom.identity) ||
        !(ok = launch_read_input(replayer_options(replayer)->launch, crash->path, &result.input,
                                 error)))
      continue;
    recheck_add_plain(crash, &result.input, replayer);
    replayer_shorten(replayer, &result.input, &crash->symptom, &crash->plain,
                     clock_seconds() + seconds);
    result.cause = text_copy(crash->symptom.cause);
    vec_push(results, result);
  }
  map_free(&causes);
  vec_free(&order);
  return ok;
}

/* What a shorter input has to keep. */
typedef struct {
  Replayer *replayer;
  Job job;
  Indices points;
  double deadline;
} Reach;

static Trial reaches_as_much(void *context, const Bytes *candidate) {
  const Reach *wanted = context;
  if (clock_seconds() > wanted->deadline || !replayer_check(wanted->replayer, &(Error){0}))
    return TRIAL_NO_MORE;
  Indices points = {0};
  Map reached = {0};
  bool is_kept = replayer_probe(wanted->replayer, candidate, &points).ending == wanted->job.ending;
  vec_each (point, &points)
    map_add(&reached, *point);
  vec_each (point, &wanted->points)
    is_kept = is_kept && map_find(&reached, *point);
  map_free(&reached);
  vec_free(&points);
  return is_kept ? TRIAL_KEPT : TRIAL_LOST;
}

static bool shrink_sound_input(const char *path, Replayer *replayer, double seconds,
                               Shrunken *results, Error *error) {
  Shrunk result = {.from = path};
  if (!launch_read_input(replayer_options(replayer)->launch, path, &result.input, error))
    return false;
  Reach wanted = {.replayer = replayer, .deadline = clock_seconds() + seconds};
  wanted.job = replayer_probe(replayer, &result.input, &wanted.points);
  minimise(&result.input, reaches_as_much, &wanted);
  vec_push(results, result);
  vec_free(&wanted.points);
  return true;
}

/* The elements to cover, numbered as they turn up: points, and places where inputs crash. */
static Indices find_elements(Replayer *replayer, const Bytes *input, Map *numbers, bool *faults) {
  Indices points = {0}, elements = {0};
  Map seen = {0};
  Job job = replayer_probe(replayer, input, &points);
  *faults = job.ending == ENDING_CRASHED || job.ending == ENDING_TIMED_OUT;
  for (size_t i = 0; i < points.count + *faults; i++) {
    uint64_t key = i < points.count ? points.items[i] : symptom_key_of_job(&job);
    uint32_t *number = map_at(numbers, key);
    *number = *number ?: (uint32_t)numbers->count;
    if (map_add(&seen, key))
      vec_push(&elements, *number - 1);
  }
  map_free(&seen);
  vec_free(&points);
  return elements;
}

static bool add_chosen(const char *path, bool faults, Replayer *replayer, Shrunken *results,
                       Error *error) {
  Shrunk result = {.from = path};
  bool ok = launch_read_input(replayer_options(replayer)->launch, path, &result.input, error);
  Symptom symptom = ok && faults ? replayer_plain(replayer, &result.input) : (Symptom){0};
  result.cause = symptom.kind ? text_copy(symptom.cause) : NULL;
  vec_push(results, result);
  symptom_free(&symptom);
  return ok;
}

/* An input costs a fuzzer something whatever its size, and one that crashes is a last resort. */
static bool shrink_corpus(const Crashes *inputs, Replayer *replayer, Shrunken *results,
                          Error *error) {
  const double fixed_cost = 64, fault_cost = 1e12;
  Indices *elements = memory_new(inputs->count, sizeof *elements);
  CoverSet *sets = memory_new(inputs->count, sizeof *sets);
  Map numbers = {0};
  Bytes input = {0};
  bool ok = true, faults;
  for (size_t i = 0; ok && i < inputs->count; i++) {
    ok =
        launch_read_input(replayer_options(replayer)->launch, inputs->items[i].path, &input, error);
    elements[i] = find_elements(replayer, &input, &numbers, &faults);
    sets[i] =
        (CoverSet){&elements[i], faults ? fault_cost : fixed_cost + (double)input.count, false};
  }
  if (ok)
    cover_choose(sets, inputs->count, numbers.count);
  for (size_t i = 0; i < inputs->count; i++) {
    ok = ok && (!sets[i].is_chosen || add_chosen(inputs->items[i].path, sets[i].cost == fault_cost,
                                                 replayer, results, error));
    vec_free(&elements[i]);
  }
  vec_free(&input);
  map_free(&numbers);
  free(sets);
  free(elements);
  return ok;
}

bool shrink_inputs(Crashes *inputs, Replayer *replayer, double seconds, Shrunken *results,
                   Error *error) {
  bool has_only_crashes;
  if (!are_crashes(inputs, replayer, &has_only_crashes, error))
    return false;
  bool ok = has_only_crashes ? shrink_crashes(inputs, replayer, seconds, results, error)
            : inputs->count == 1
                ? shrink_sound_input(inputs->items[0].path, replayer, seconds, results, error)
                : shrink_corpus(inputs, replayer, results, error);
  return ok && replayer_check(replayer, error);
}
