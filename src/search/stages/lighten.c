/* Lowers the numbers with which an input only asks for more work, such as an image's dimensions.
 * Filler makes them huge, and every input that descends from it would be as slow. Such a number
 * shows in a trace as a few bytes that one loop tests thousands of times. */
#include "search/stages/stage.h"

#include "search/tuning.h"

typedef struct {
  uint32_t first, last;
} Field;

typedef Vec(Field) Fields;

static Fields find_loop_bounds(const Trace *trace, Map *tests) {
  Fields fields = {0};
  map_clear(tests);
  vec_each (event, &trace->events) {
    const Node *node = event->kind == EVENT_BRANCH ? trace_node(trace, event->node) : NULL;
    if (node && node->first <= node->last && node->last - node->first < sizeof(uint64_t) &&
        ++*map_at(tests, hash_mix(node->first, node->last)) == LIGHTEN_LEAST_TESTS &&
        fields.count < LIGHTEN_FIELD_LIMIT)
      vec_push(&fields, (Field){node->first, node->last});
  }
  return fields;
}

/* The job of a run that still shows what was new in the entry; with ENDING_NONE if it does not. */
static Job try_input(Runner *runner, const Bytes *input, uint32_t focus) {
  batch_add(runner, input, (Origin){.maker = PART_LIGHTEN, .focus = focus});
  batch_run(runner);
  Job job = batch_has_wanted(runner, 0) ? *executor_job(runner->probe, 0) : (Job){0};
  executor_clear(runner->probe);
  return job;
}

/* The run must set about as many functions to work, or the number has only become invalid. */
static void lower_byte(Runner *runner, Entry *entry, uint32_t offset, const Job *original) {
  uint8_t *byte = &entry->input.items[offset], old = *byte;
  for (uint8_t value = 0; value <= LIGHTEN_MOST_VALUE && value < old;
       value = value ? 4 * value : 1) {
    *byte = value;
    Job job = try_input(runner, &entry->input, offset + 1);
    if (job.ending == original->ending && job_is_valid(&job) >= job_is_valid(original) &&
        job.breadth >= LIGHTEN_BREADTH_SHARE * original->breadth) {
      entry->nanoseconds = MIN(entry->nanoseconds, job.nanoseconds);
      return;
    }
  }
  *byte = old;
}

static void run(Stage *stage, Entry *entry) {
  Runner *runner = stage->runner;
  if (!entry->new_features.count || entry->faults || entry->origin.is_step ||
      !tracing_record(runner, &entry->input) || runner->trace.events.count < LIGHTEN_LEAST_EVENTS)
    return;
  Fields fields = find_loop_bounds(&runner->trace, &stage->mutation.scratch);
  batch_want(runner, entry->new_features.items, entry->new_features.count);
  Job original = fields.count ? try_input(runner, &entry->input, 0) : (Job){0};
  vec_each (field, &fields)
    for (uint32_t at = field->first; at <= field->last && original.ending == ENDING_EXITED; at++)
      lower_byte(runner, entry, at, &original);
  batch_want(runner, NULL, 0);
  vec_free(&fields);
}

const StageKind stage_lighten = {.pool = POOL_NEW, .run = run};
