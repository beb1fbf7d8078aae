/* Gets past a crash that hides the code behind it. The entry reached something that only crashing
 * runs have, mostly as filler stands where a divisor or an index should. No branch tests that, so
 * there is nothing to solve. But the last values that the run computed come from the bytes at
 * fault, and those are given modest values. A run that lives is new by itself. One that crashes at
 * another place may have passed the first, and is treated in the same way. */
#include "search/stages/stage.h"

#include "crashes/symptom.h"
#include "search/tuning.h"

static bool has_uncovered(const Runner *runner, const Entry *entry) {
  vec_each (finding, &entry->new_features)
    if (finding->point < runner->setting->point_count &&
        !frontier_is_covered(&runner->frontier, finding->point))
      return true;
  return false;
}

static void add_once(Indices *offsets, uint32_t offset) {
  vec_each (known, offsets)
    if (*known == offset)
      return;
  vec_push(offsets, offset);
}

/* The first and the last byte of each, as a field may be in either byte order. */
static Indices find_last_bytes(const Trace *trace) {
  Indices offsets = {0};
  for (size_t id = trace->nodes.count; id-- > 1 && offsets.count < SURVIVE_BYTES;) {
    const Node *node = &trace->nodes.items[id];
    if (node_arity(node->op) && node->first <= node->last && node->last < trace->input.count) {
      add_once(&offsets, node->first);
      add_once(&offsets, node->last);
    }
  }
  return offsets;
}

static void add_values(Stage *stage, const Bytes *input, uint32_t offset) {
  static const uint8_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 255};
  Bytes *candidate = &stage->mutation.candidate;
  candidate_set(candidate, input->items, input->count);
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    candidate->items[offset] = values[i];
    if (values[i] != input->items[offset])
      batch_add(stage->runner, candidate, (Origin){.maker = PART_SURVIVE, .focus = offset + 1});
  }
}

/* Returns whether `input` has become one that crashes at a place that is not among `places`. */
static bool try_byte(Stage *stage, Bytes *input, uint32_t offset, Map *places) {
  Runner *runner = stage->runner;
  add_values(stage, input, offset);
  batch_run(runner);
  bool is_further = false;
  for (uint32_t i = 0; i < executor_count(runner->probe) && !is_further; i++) {
    const Job *job = executor_job(runner->probe, i);
    is_further = job->ending == ENDING_CRASHED && batch_has_wanted(runner, i) &&
                 map_add(places, symptom_key_of_job(job));
    if (is_further)
      candidate_set(input, executor_input(runner->probe, job), job->size);
  }
  executor_clear(runner->probe);
  return is_further;
}

/* Tells where the entry itself crashes; not at all if it hung, or has been put right. */
static bool note_first_place(Runner *runner, const Entry *entry, Map *places) {
  batch_add(runner, &entry->input, (Origin){.maker = PART_SURVIVE});
  batch_run(runner);
  const Job *job = executor_job(runner->probe, 0);
  bool crashes = job->ending == ENDING_CRASHED && map_add(places, symptom_key_of_job(job));
  executor_clear(runner->probe);
  return crashes;
}

static void run(Stage *stage, Entry *entry) {
  Runner *runner = stage->runner;
  if (!entry->faults || !has_uncovered(runner, entry))
    return;
  Map places = {0};
  Bytes input = {0};
  candidate_set(&input, entry->input.items, entry->input.count);
  batch_want(runner, entry->new_features.items, entry->new_features.count);
  bool goes_on = note_first_place(runner, entry, &places);
  while (goes_on && places.count <= SURVIVE_STEPS && tracing_record(runner, &input)) {
    Indices offsets = find_last_bytes(&runner->trace);
    goes_on = false;
    for (size_t i = 0; i < offsets.count && !goes_on && !runner->unconfirmed.count &&
                       !runner->shared->control.halt;
         i++)
      goes_on = try_byte(stage, &input, offsets.items[i], &places);
    vec_free(&offsets);
  }
  batch_want(runner, NULL, 0);
  vec_free(&input);
  map_free(&places);
}

const StageKind stage_survive = {.pool = POOL_NEW, .run = run};
