/* Goes through a row of checks in which the probe sees nothing new.
 *
 * Where each field of a record goes through the same few helpers, no step from one field to the
 * next is new, and all of them are needed. But what a parser tests last is what it gives up for. So
 * a dive turns the last decisions, keeps whatever gets further, and does so again. */
#include "concolic/variations.h"
#include "search/checksums.h"
#include "solver/candidate.h"

enum {
  PATIENCE = 8,       /* steps that reach no new place, as in a list that only grows */
  DEPTH_LIMIT = 4096, /* events; with more, the program is at work on its data */
  SWERVING_ODDS = 8,  /* of not starting with the last decision, so that dives differ */
};

typedef struct {
  Worker *worker;
  Map places;    /* each a site with its whole stack of calls */
  size_t depth;  /* events in the trace that it goes on from */
  unsigned idle; /* steps since the last new place */
} Dive;

/* Whether the worker's trace gets further than the dive has come. If so, it goes on from there. */
static bool take_step(Dive *dive) {
  const Trace *trace = &dive->worker->trace;
  if (trace->clean_count > DEPTH_LIMIT || job_faulted(&trace->job))
    return false;
  bool is_new = false;
  for (const Event *event = trace->events.items; event < trace->events.items + trace->clean_count;
       event++)
    is_new |= map_add(&dive->places, hash_mix(event->site, event->stack));
  if (!is_new && trace->clean_count <= dive->depth)
    return false;
  dive->depth = trace->clean_count;
  dive->idle = is_new ? 0 : dive->idle + 1;
  return true;
}

static bool try_candidate(Dive *dive) {
  Worker *worker = dive->worker;
  if (worker->candidate.count > worker->search->options.launch->limits.max_size ||
      worker_should_stop(worker) || !checksums_trace_repaired(worker, &worker->candidate))
    return false;
  batch_offer(worker,
              (Origin){.technique = TECHNIQUE_DIVE, .focus = (uint32_t)worker->candidate.count});
  return take_step(dive);
}

static bool go_further(Dive *dive) {
  Worker *worker = dive->worker;
  const Trace *trace = &worker->trace;
  Variations variations =
      variations_before(trace, worker->search->sites, dive->depth, worker->solver);
  Bytes input = {0};
  candidate_set(&input, trace->input.items, trace->input.count);
  lengths_find(trace, &worker->spans);
  size_t first = random_one_in(&worker->random, SWERVING_ODDS) ? random_next(&worker->random) : 0;
  bool is_further = false;
  for (size_t i = 0; i < variations.count && !is_further; i++) {
    const Bytes *answer = &variations.items[(first + i) % variations.count].input;
    is_further = lengths_resize(&worker->spans, &input, answer, 0, &worker->candidate) &&
                 try_candidate(dive);
    candidate_set(&worker->candidate, answer->items, answer->count);
    is_further = is_further || try_candidate(dive);
  }
  vec_free(&input);
  variations_free(&variations);
  return is_further;
}

void dive_from(Worker *worker, const Entry *entry) {
  Dive dive = {.worker = worker};
  bool goes_on = expand_trace(worker, &entry->input) && take_step(&dive);
  while (goes_on && dive.idle < PATIENCE)
    goes_on = go_further(&dive);
  map_free(&dive.places);
}
