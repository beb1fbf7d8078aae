/* Goes through a row of checks in which the probe sees nothing new.
 *
 * Where each field of a record goes through the same few helpers, no step from one field to the
 * next is new, and all of them are needed. But what a parser tests last is what it gives up for. So
 * a descent turns the last decisions, keeps whatever gets further, and does so again. */
#include "search/stages/stage.h"

#include "concolic/variations.h"
#include "search/tuning.h"

typedef struct {
  Runner *runner;
  Mutation *mutation;
  Map places;    /* each a site with its whole stack of calls */
  size_t depth;  /* events in the trace that it goes on from */
  unsigned idle; /* steps since the last new place */
} Descent;

/* Whether the runner's trace gets further than the descent has come. If so, it goes on from there.
 */
static bool take_step(Descent *descent) {
  const Trace *trace = &descent->runner->trace;
  if (trace->clean_count > DESCEND_EVENT_LIMIT || job_faulted(&trace->job))
    return false;
  bool is_new = false;
  for (const Event *event = trace->events.items; event < trace->events.items + trace->clean_count;
       event++)
    is_new |= map_add(&descent->places, hash_mix(event->site, event->stack));
  if (!is_new && trace->clean_count <= descent->depth)
    return false;
  descent->depth = trace->clean_count;
  descent->idle = is_new ? 0 : descent->idle + 1;
  return true;
}

static bool try_candidate(Descent *descent, Bytes *candidate) {
  Runner *runner = descent->runner;
  if (candidate->count > setting_max_size(runner->setting) || pace_should_stop(&runner->pace) ||
      !tracing_record_repaired(runner, candidate))
    return false;
  batch_offer(runner, candidate,
              (Origin){.maker = PART_DESCEND, .focus = (uint32_t)candidate->count});
  return take_step(descent);
}

static bool go_further(Descent *descent) {
  Runner *runner = descent->runner;
  Mutation *mutation = descent->mutation;
  const Trace *trace = &runner->trace;
  InputList answers =
      variations_before(trace, runner->setting->sites, descent->depth, runner->solver);
  Bytes input = {0}, *resized = &mutation->candidate;
  candidate_set(&input, trace->input.items, trace->input.count);
  mutation_find_lengths(mutation);
  size_t first =
      random_one_in(&runner->random, DESCEND_SWERVING_ODDS) ? random_next(&runner->random) : 0;
  bool is_further = false;
  for (size_t i = 0; i < answers.count && !is_further; i++) {
    Bytes *answer = &answers.items[(first + i) % answers.count];
    is_further = (lengths_resize(&mutation->spans, &input, answer, 0, resized) &&
                  try_candidate(descent, resized)) ||
                 try_candidate(descent, answer);
  }
  vec_free(&input);
  input_list_free(&answers);
  return is_further;
}

static void run(Stage *stage, Entry *entry) {
  Descent descent = {.runner = stage->runner, .mutation = &stage->mutation};
  bool goes_on = tracing_record(stage->runner, &entry->input) && take_step(&descent);
  tracing_begin_steps(stage->runner);
  while (goes_on && descent.idle < DESCEND_PATIENCE)
    goes_on = go_further(&descent);
  map_free(&descent.places);
}

const StageKind stage_descend = {.pool = POOL_VISITED, .run = run};
