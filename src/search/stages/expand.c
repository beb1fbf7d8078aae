#include "search/stages/expand.h"

#include "concolic/deflated.h"
#include "search/mutators/harvest.h"
#include "search/mutators/mutator.h"
#include "search/tuning.h"

/* Where the program, with nothing to complain of yet, came to the end of the input or of a span in
 * it; TRACE_NOWHERE if it did not. */
static uint32_t where_more_is_wanted(const Mutation *mutation) {
  const Trace *trace = mutation->trace;
  uint32_t furthest = 0, last_byte = 0;
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    furthest = MAX(furthest, event_reach(trace, event));
    if (event->kind == EVENT_BRANCH && node_is_of_one_byte(trace_node(trace, event->node)))
      last_byte = event_reach(trace, event);
  }
  vec_each (span, &mutation->spans)
    if (span->end == last_byte || span->start == span->end)
      return span->end;
  return furthest >= trace->input.count ? (uint32_t)trace->input.count : TRACE_NOWHERE;
}

/* Some programs take their first values from the end, so that more must go in at the start. */
static bool is_read_backwards(const Trace *trace) {
  vec_each (event, &trace->events)
    if (event->kind == EVENT_BRANCH && event_reach(trace, event))
      return event_reach(trace, event) == trace->input.count && trace->input.count > 1;
  return false;
}

/* Letters keep a text parser going where spaces do not; zeros are the mildest binary numbers. */
static uint8_t choose_filler(Random *random, const Bytes *input) {
  bool looks_binary = false;
  for (size_t i = input->count - MIN(input->count, FILLER_SAMPLE); i < input->count; i++)
    looks_binary |= !input->items[i];
  return looks_binary != random_one_in(random, FILLER_CONTRARY_ODDS) ? 0 : FILLER_LETTER;
}

/* Makes the candidate the entry with filler at `end`. Returns false if there is no room. */
static bool add_filler(Mutation *mutation, uint32_t end) {
  Random *random = mutation->means.random;
  const Bytes *input = &mutation->entry->input;
  Bytes *candidate = &mutation->candidate;
  size_t added = MIN(FILLER_SIZE, setting_max_size(mutation->means.setting) - input->count);
  candidate_set(candidate, input->items, input->count);
  candidate_fill(candidate, end, mutation->filler, added);
  if (mutation->pass == PASS_AGAIN && random_one_in(random, FILLER_RANDOM_ODDS))
    for (size_t i = 0; i < added; i++)
      candidate->items[end + i] = (uint8_t)random_next(random);
  lengths_adjust(&mutation->spans, input, candidate);
  deflated_seal(mutation->trace, candidate);
  return added;
}

/* Past the end nothing can be solved for, so the entry is traced again with filler there. */
static void extend_at(Stage *stage, uint32_t end) {
  Mutation *mutation = &stage->mutation;
  const Trace *trace = mutation->trace;
  if (!runner_use(stage->runner, PART_EXTEND) || !add_filler(mutation, end) ||
      !tracing_record_repaired(stage->runner, &mutation->candidate))
    return;
  mutation->maker = PART_EXTEND;
  mutation_offer(mutation, (Origin){.focus = end});
  mutation_find_lengths(mutation);
  size_t first = 0;
  while (first < trace->events.count && event_reach(trace, &trace->events.items[first]) <= end)
    first++;
  mutators_walk(mutation, first);
  if (!end && mutation->entry->input.count)
    return; /* the filler is at the start, so it is no ending */
  mutation_find_places(mutation);
  if (mutation->pass == PASS_FIRST)
    harvest_last_turns(mutation, end);
  mutators_run_on_end(mutation, end);
}

static void extend(Stage *stage) {
  const Mutation *mutation = &stage->mutation;
  const Entry *entry = mutation->entry;
  uint32_t end = where_more_is_wanted(mutation);
  /* What a library function read leaves no event if it matched. */
  bool may_want_more =
      mutation->pass == PASS_AGAIN
          ? random_one_in(mutation->means.random, EXTEND_ANYWAY_ODDS)
          : entry->origin.focus >= entry->input.count && !mutation->trace->job.complained;
  bool backwards = is_read_backwards(mutation->trace) && !mutation->spans.count;
  if (end != TRACE_NOWHERE || may_want_more)
    extend_at(stage, MIN(end, (uint32_t)entry->input.count));
  if (backwards)
    extend_at(stage, 0);
}

static void learn(Stage *stage) {
  Mutation *mutation = &stage->mutation;
  tracing_learn_checksums(stage->runner);
  mutation_find_lengths(mutation);
  if (mutation->spans.count)
    stage->knowledge->has_lengths = true;
  mutation_find_places(mutation);
  if (mutation->pass != PASS_FIRST)
    return;
  if (rank_traits[mutation->entry->rank].gives_fragments)
    harvest_fragments(mutation);
  if (mutation->entry->rank == RANK_POINT && runner_use(stage->runner, PART_KEYWORDS))
    harvest_keywords(mutation);
}

/* Where every key has been tried often, a trace would otherwise be made for nothing. */
static void adapt_boldness(Stage *stage) {
  stage->boldness *= stage->mutation.attempts < ENOUGH_ATTEMPTS ? BOLDNESS_STEP : 1 / BOLDNESS_STEP;
  stage->boldness = MIN(MAX(stage->boldness, 1), BOLDNESS_LIMIT);
}

void expand_entry(Stage *stage, Entry *entry, Pass pass, Sink sink, bool only_events) {
  Mutation *mutation = &stage->mutation;
  mutation_begin(mutation, entry, pass, sink);
  mutation->filler = choose_filler(mutation->means.random, &entry->input);
  mutation->boldness = pass == PASS_AGAIN ? stage->boldness : 1;
  if (!(pass == PASS_AGAIN ? tracing_record(stage->runner, &entry->input)
                           : tracing_record_repaired(stage->runner, &entry->input)))
    return;
  learn(stage);
  mutators_walk(mutation, 0);
  if (!only_events)
    mutators_run_on_whole(mutation);
  extend(stage);
  if (pass == PASS_AGAIN)
    adapt_boldness(stage);
}
