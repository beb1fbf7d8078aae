/* One visit to an entry: traces it, as it is and with room to grow, and has candidates made. */
#include "search/checksums.h"
#include "search/expansion.h"
#include "search/labels.h"

/* Of spliced candidates. A first visit has the solver's to look forward to. */
enum { FIRST_SPLICES = 8, LATER_SPLICES = 64 };

bool expand_trace(Worker *worker, const Bytes *input) {
  const double per_trace = 100e-6, per_node = 30e-9;
  enum { TRACER_SLOWNESS = 8 };
  Search *search = worker->search;
  Trace *trace = &worker->trace;
  Error error;
  labels_wake(worker);
  if (!trace_record(trace, worker->tracer, search->sites, input->items, input->count,
                    TRACER_SLOWNESS * worker_quick_limit_ms(worker), &error)) {
    search_fail(search, &error);
    return false;
  }
  labels_sift(search, trace);
  search->traces++;
  worker->counted_work += per_trace + per_node * (double)trace->nodes.count;
  if (trace->input_was_read)
    search->input_was_read = true;
  return trace->job.ending != ENDING_NONE;
}

/* Where the program, with nothing to complain of yet, came to the end of the input or of a span in
 * it; TRACE_NOWHERE if it did not. */
static uint32_t where_more_is_wanted(const Worker *worker) {
  const Trace *trace = &worker->trace;
  uint32_t furthest = 0, last_byte = 0;
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    furthest = MAX(furthest, walk_reach(trace, event));
    if (event->kind == EVENT_BRANCH && node_is_of_one_byte(trace_node(trace, event->node)))
      last_byte = walk_reach(trace, event);
  }
  vec_each (span, &worker->spans)
    if (span->end == last_byte || span->start == span->end)
      return span->end;
  return furthest >= trace->input.count ? (uint32_t)trace->input.count : TRACE_NOWHERE;
}

/* Some programs take their first values from the end, so that more must go in at the start. */
static bool is_read_backwards(const Trace *trace) {
  vec_each (event, &trace->events)
    if (event->kind == EVENT_BRANCH && walk_reach(trace, event))
      return walk_reach(trace, event) == trace->input.count && trace->input.count > 1;
  return false;
}

/* Letters keep a text parser going where spaces do not; zeros are the mildest binary numbers. */
static uint8_t choose_filler(Worker *worker, const Bytes *input) {
  enum { SAMPLE = 6, CONTRARY_ODDS = 8 };
  bool looks_binary = false;
  for (size_t i = input->count - MIN(input->count, SAMPLE); i < input->count; i++)
    looks_binary |= !input->items[i];
  if (looks_binary != random_one_in(&worker->random, CONTRARY_ODDS))
    return 0;
  return FILLER_LETTER;
}

/* Past the end nothing can be solved for, so the entry is traced again with filler there. */
static void expand_beyond(Expansion *expansion, uint32_t end) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->entry->input;
  const Trace *trace = expansion->trace;
  Bytes *candidate = &worker->candidate;
  size_t added = MIN(FILLER_SIZE, worker->search->options.launch->limits.max_size - input->count);
  candidate_set(candidate, input->items, input->count);
  candidate_fill(candidate, end, expansion->filler, added);
  if (expansion->manner == MANNER_AGAIN && random_one_in(&worker->random, 4))
    for (size_t i = 0; i < added; i++)
      candidate->items[end + i] = (uint8_t)random_next(&worker->random);
  lengths_adjust(&worker->spans, input, candidate);
  if (!added || !checksums_trace_repaired(worker, candidate))
    return;
  batch_offer(worker, (Origin){.technique = TECHNIQUE_BRANCH, .focus = end});
  lengths_find(trace, &worker->spans);
  size_t first = 0;
  while (first < trace->events.count && walk_reach(trace, &trace->events.items[first]) <= end)
    first++;
  walk_trace(expansion, first);
  if (end || !input->count)
    splice_complete(expansion, end);
}

static void expand_with_filler(Expansion *expansion) {
  enum { ANYWAY_ODDS = 8 };
  Worker *worker = expansion->worker;
  const Entry *entry = expansion->entry;
  uint32_t end = where_more_is_wanted(worker);
  /* What a library function read leaves no event if it matched. */
  bool may_want_more =
      expansion->manner == MANNER_AGAIN
          ? random_one_in(&worker->random, ANYWAY_ODDS)
          : entry->origin.focus >= entry->input.count && !worker->trace.job.complained;
  bool backwards = is_read_backwards(&worker->trace) && !worker->spans.count;
  if (end != TRACE_NOWHERE || may_want_more)
    expand_beyond(expansion, MIN(end, (uint32_t)entry->input.count));
  if (backwards)
    expand_beyond(expansion, 0);
}

/* Where every key has been tried often, a trace would otherwise be made for nothing. */
static void adapt_boldness(Worker *worker, uint32_t attempts) {
  enum { ENOUGH_ATTEMPTS = 16 };
  const double step = 1.05, limit = 1e4;
  worker->boldness *= attempts < ENOUGH_ATTEMPTS ? step : 1 / step;
  worker->boldness = MIN(MAX(worker->boldness, 1), limit);
}

static void expand(Worker *worker, Entry *entry, Manner manner) {
  Expansion expansion = {.worker = worker,
                         .entry = entry,
                         .trace = &worker->trace,
                         .manner = manner,
                         .keenness = 1,
                         .filler = choose_filler(worker, &entry->input)};
  if (!(manner == MANNER_AGAIN ? expand_trace(worker, &entry->input)
                               : checksums_trace_repaired(worker, &entry->input)))
    return;
  checksums_learn(worker);
  lengths_find(&worker->trace, &worker->spans);
  if (worker->spans.count)
    worker->search->has_lengths = true;
  fragments_find_places(&worker->trace, &worker->places, &worker->slots);
  if (manner == MANNER_FIRST && entry->rank <= RANK_CONTEXT)
    splice_harvest(&expansion);
  if (manner == MANNER_FIRST && entry->rank == RANK_POINT)
    tokens_collect(&expansion);
  walk_trace(&expansion, 0);
  if (!worker->is_strolling) {
    tokens_rename(&expansion);
    splice_try(&expansion, manner == MANNER_FIRST ? FIRST_SPLICES : LATER_SPLICES);
  }
  expand_with_filler(&expansion);
  if (manner == MANNER_AGAIN)
    adapt_boldness(worker, expansion.attempts);
}

void expand_entry(Worker *worker, Entry *entry, bool is_first) {
  expand(worker, entry, is_first ? MANNER_FIRST : MANNER_AGAIN);
}

void expand_stroll(Worker *worker, Entry *entry) {
  enum { STEP_LIMIT = 4 };
  Entry passed = {0};
  worker->is_strolling = true;
  worker->step_weight = 0;
  expand(worker, entry, MANNER_AGAIN);
  for (int i = 0; i < STEP_LIMIT && worker->step_weight && !worker_should_stop(worker); i++) {
    candidate_set(&passed.input, worker->step.input.items, worker->step.input.count);
    passed.origin = worker->step.origin;
    worker->step_weight = 0;
    if (passed.input.count <= worker->search->options.launch->limits.max_size)
      expand(worker, &passed, MANNER_PASSING);
  }
  worker->is_strolling = false;
  vec_free(&passed.input);
}

void expand_rich_entry(Worker *worker, const Entry *entry) {
  Expansion expansion = {.worker = worker, .entry = entry, .trace = &worker->trace};
  if (!expand_trace(worker, &entry->input))
    return;
  lengths_find(&worker->trace, &worker->spans);
  fragments_find_places(&worker->trace, &worker->places, &worker->slots);
  splice_enrich(&expansion);
}
