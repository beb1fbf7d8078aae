/* Traces an entry, and picks the events that are worth a candidate.
 *
 * A trace has thousands of events, and nearly all were seen in the traces before. So each thing
 * that can be tried has a key, and the odds of trying it fall with the times that it was tried:
 * what is new or rare gets its turn at once, and what is common still now and then. */
#include "search/checksums.h"
#include "search/expansion.h"
#include "search/labels.h"

#include <math.h>

bool expansion_may_try(Expansion *expansion, uint64_t key, Urgency urgency, uint32_t *tries) {
  double patience[] = {[URGENCY_LOW] = KNOB(ULOW, 0.4), [URGENCY_USUAL] = KNOB(UUSUAL, 1), [URGENCY_HIGH] = KNOB(UHIGH, 4)};
  Worker *worker = expansion->worker;
  key = hash_mix(key, expansion->is_clean + (KNOB(KVALID, 1) && expansion->entry->is_valid));
  *tries = tally_get(&worker->search->tries, key);
  double boldness = expansion->manner == MANNER_FIRST ? 1 : worker->boldness;
  double odds = 1 + *tries / (expansion->keenness * boldness * patience[urgency]);
  if (expansion->manner == MANNER_PASSING)
    odds = expansion->is_at_front && expansion->is_clean ? 1 : 1 + *tries / patience[urgency];
  if (KNOB(POW, 2) == 2) odds *= odds; else odds = pow(odds, KNOB(POW, 2));
  if ((double)(random_next(&worker->random) >> 32) * odds > UINT32_MAX || worker_should_stop(worker))
    return false;
  tally_add(&worker->search->tries, key);
  expansion->attempts++;
  return true;
}

uint64_t expansion_vary_key(Expansion *expansion, uint64_t family, uint64_t value, bool *is_new) {
  enum { VALUE_LIMIT = 400 };
  Tally *tally = &expansion->worker->search->tries;
  uint64_t key = hash_mix(family, value), mark = hash_mix(key, 'v'), size = hash_mix(family, 's');
  *is_new = false;
  if (tally_get(tally, mark))
    return key;
  uint32_t count = tally_get(tally, size);
  if (count >= VALUE_LIMIT)
    return family;
  tally_add(tally, size);
  tally_add(tally, mark);
  *is_new = count > 0;
  return key;
}

bool expansion_solve(Expansion *expansion, Goal goal, bool is_worth_z3, Change *change) {
  const double z3_share = KNOB(Z3, 0.04), z3_allowance = 0.1;
  Worker *worker = expansion->worker;
  uint64_t calls = solver_statistics(worker->solver)->z3_calls;
  bool may_use_z3 = is_worth_z3 && worker->z3_work < z3_allowance + (worker->search->is_drained ? 8 : 1) * z3_share * worker->own_work;
  double started = may_use_z3 ? worker_clock(worker) : 0;
  bool found = solver_find(worker->solver, goal, may_use_z3, &worker->answer);
  if (solver_statistics(worker->solver)->z3_calls != calls)
  { worker->z3_work += worker_clock(worker) - started; if (KNOB(DEBUG,0) && worker_clock(worker) - started > 0.05) fprintf(stderr, "z3 %.3f size %u\n", worker_clock(worker) - started, trace_node(expansion->trace, goal.node)->size); }
  if (!found || !worker->answer.changes.count)
    return false;
  *change = draft_apply(&worker->draft, &expansion->trace->formula, &worker->answer,
                        expansion->filler);
  return true;
}

void expansion_offer(Expansion *expansion, Origin origin) {
  Worker *worker = expansion->worker;
  if (worker->spans.count && !random_one_in(&worker->random, 8))
    lengths_adjust(&worker->spans, &expansion->trace->input, &worker->draft);
  if (worker->is_strolling && expansion->is_clean && origin.technique <= TECHNIQUE_TOKEN) {
    uint32_t weight = origin.focus >= expansion->entry->origin.focus ? 8 : 1;
    if (random_below(&worker->random, worker->step_weight += weight) < weight) {
      draft_set(&worker->step.input, worker->draft.items, worker->draft.count);
      worker->step.origin = origin;
    }
  }
  batch_offer(worker, origin);
}

/* One past the last byte that an event is about; 0 if it is about none. */
static uint32_t reach_of(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_TOKEN && event->offset == TRACE_NOWHERE)
    return 0;
  if (event->kind == EVENT_TOKEN)
    return event->offset + (uint32_t)(event->is_whole ? event->size : MIN(event->size, event->b));
  if (event->kind == EVENT_OPERANDS || event->kind == EVENT_LOST)
    return 0;
  const Node *node = trace_node(trace, event->node);
  return node->first <= node->last ? node->last + 1 : 0;
}

static uint64_t slot_of(const Search *search, const Trace *trace, const Event *event) {
  uint64_t slot = hash_mix(event->kind, event->context);
  switch (event->kind) {
  case EVENT_BRANCH:
    return flips_slot(trace, search->sites, event);
  case EVENT_TOKEN:
    return hash_mix(slot, hash_bytes(trace_text(trace, event), event->b));
  case EVENT_OPERANDS:
    return hash_mix(hash_mix(event->site, event->a), event->b);
  case EVENT_POSITION:
    return hash_mix(slot, event->offset == TRACE_NOWHERE);
  default:
    return hash_mix(slot, event->a);
  }
}

/* Picks one event of each slot, from `first` on. The later it is, and nearer the change that made
 * the entry, the less likely that the entry's parent has had it tried. */
static void choose_events(Expansion *expansion, size_t first) {
  Worker *worker = expansion->worker;
  const Trace *trace = expansion->trace;
  Indices *chosen = &worker->chosen; /* first for each slot: its event, and its weight so far */
  map_clear(&worker->slots);
  chosen->count = 0;
  for (size_t i = first; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    uint64_t slot = slot_of(worker->search, trace, event) + (i < trace->clean_count);
    uint32_t *number = map_at(&worker->slots, slot);
    uint32_t reach = reach_of(trace, event), focus = expansion->entry->origin.focus;
    uint32_t weight = reach < focus ? 1 : reach <= focus + 1 ? (uint32_t)KNOB(WNEAR, 16) : 2;
    if (!*number) {
      vec_push(chosen, (uint32_t)i);
      vec_push(chosen, weight);
      *number = (uint32_t)chosen->count;
    } else if (random_below(&worker->random, chosen->items[*number - 1] += weight) < weight) {
      chosen->items[*number - 2] = (uint32_t)i;
    }
  }
  worker->is_chosen.count = 0;
  vec_resize(&worker->is_chosen, trace->events.count);
  for (size_t i = 0; i < chosen->count; i += 2)
    worker->is_chosen.items[chosen->items[i]] = true;
}

static void note_unmodelled(Search *search, const Trace *trace, const Event *event) {
  enum { NAME_LIMIT = 32 };
  const uint8_t *text = trace_text(trace, event);
  if (!sieve_add(&search->tried, hash_mix(hash_bytes(text, event->b), EVENT_LOST)))
    return;
  char *name = memory_copy(text, event->b);
  pthread_mutex_lock(&search->lock);
  if (search->unmodelled.count < NAME_LIMIT && !strings_contain(&search->unmodelled, name))
    strings_add(&search->unmodelled, name);
  pthread_mutex_unlock(&search->lock);
  free(name);
}

static void walk(Expansion *expansion, size_t first) {
  Worker *worker = expansion->worker;
  const Trace *trace = expansion->trace;
  choose_events(expansion, first);
  solver_begin(worker->solver, &trace->formula);
  expansion->cursor = expansion->last_byte = 0;
  for (size_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    expansion->is_clean = i < trace->clean_count;
    if (worker->is_chosen.items[i]) {
      uint32_t focus = expansion->entry->origin.focus;
      expansion->is_at_front = event->kind == EVENT_TOKEN
                                   ? event->offset + 1 - focus <= 1 || (event->offset < focus && event->offset + event->size >= focus && event->is_whole)
                                   : reach_of(trace, event) == focus + 1;
      if (event->kind == EVENT_BRANCH)
        flips_try(expansion, event);
      else if (event->kind == EVENT_TOKEN)
        tokens_try(expansion, event);
      else if (event->kind == EVENT_LOST)
        note_unmodelled(worker->search, trace, event);
      else
        values_try(expansion, event);
    }
    if (event->kind == EVENT_BRANCH && !worker->search->sites->sites.items[event->site].is_label) {
      flips_assume(worker, event);
      expansion->cursor = MAX(expansion->cursor, reach_of(trace, event));
      if (node_is_of_one_byte(trace_node(trace, event->node)))
        expansion->last_byte = trace_node(trace, event->node)->first;
    }
  }
}

bool expand_trace(Worker *worker, const Bytes *input) {
  const double per_trace = 100e-6, per_node = 30e-9;
  enum { TRACER_SLOWNESS = 8 };
  Search *search = worker->search;
  Trace *trace = &worker->trace;
  Error error;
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
    furthest = MAX(furthest, reach_of(trace, event));
    if (event->kind == EVENT_BRANCH && node_is_of_one_byte(trace_node(trace, event->node)))
      last_byte = reach_of(trace, event);
  }
  vec_each (span, &worker->spans)
    if (span->end == last_byte || span->start == span->end)
      return span->end;
  return furthest >= trace->input.count ? (uint32_t)trace->input.count : TRACE_NOWHERE;
}

/* Some programs take their first values from the end, so that more must go in at the start. */
static bool is_read_backwards(const Trace *trace) {
  vec_each (event, &trace->events)
    if (event->kind == EVENT_BRANCH && reach_of(trace, event))
      return reach_of(trace, event) == trace->input.count && trace->input.count > 1;
  return false;
}

/* Letters keep a text parser going where spaces do not; zeros are the mildest binary numbers. */
static uint8_t choose_filler(Worker *worker, const Bytes *input) {
  enum { SAMPLE = 6 };
  bool looks_binary = false;
  for (size_t i = input->count - MIN(input->count, SAMPLE); i < input->count; i++)
    looks_binary |= !input->items[i];
  if (looks_binary != random_one_in(&worker->random, (uint32_t)KNOB(FILL, 8)))
    return 0;
  return FILLER_LETTER;
}

/* Past the end nothing can be solved for, so the entry is traced again with filler there. */
static void expand_beyond(Expansion *expansion, uint32_t end) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->entry->input;
  const Trace *trace = expansion->trace;
  Bytes *draft = &worker->draft;
  size_t added = MIN(FILLER_SIZE, worker->search->options.launch->limits.max_size - input->count);
  draft_set(draft, input->items, input->count);
  draft_fill(draft, end, expansion->filler, added);
  if (expansion->manner == MANNER_AGAIN && random_one_in(&worker->random, 4))
    for (size_t i = 0; i < added; i++)
      draft->items[end + i] = (uint8_t)random_next(&worker->random);
  lengths_adjust(&worker->spans, input, draft);
  if (!added || !checksums_trace_repaired(worker, draft))
    return;
  batch_offer(worker, (Origin){.technique = TECHNIQUE_BRANCH, .focus = end});
  lengths_find(trace, &worker->spans);
  size_t first = 0;
  while (first < trace->events.count && reach_of(trace, &trace->events.items[first]) <= end)
    first++;
  walk(expansion, first);
  if (end || !input->count)
    splice_complete(expansion, end);
}

/* Where every key has been tried often, a trace would otherwise be made for nothing. */
static void adapt_boldness(Worker *worker, uint32_t attempts) {
  const double step = 1.05, limit = 1e4;
  worker->boldness *= attempts < KNOB(ATTEMPTS, 16) ? step : 1 / step;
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
  if (manner == MANNER_FIRST && entry->rank <= KNOB(HRANK, RANK_CONTEXT))
    splice_harvest(&expansion);
  if (manner == MANNER_FIRST && entry->rank == RANK_POINT)
    tokens_collect(&expansion);
  walk(&expansion, 0);
  if (!worker->is_strolling) {
    tokens_rename(&expansion);
    splice_try(&expansion, (unsigned)(manner == MANNER_FIRST ? KNOB(SPLICE1, 8) : KNOB(SPLICE2, 64)));
  }
  uint32_t end = where_more_is_wanted(worker);
  /* What a library function read leaves no event if it matched. */
  if (end == TRACE_NOWHERE &&
      (manner == MANNER_AGAIN
           ? random_one_in(&worker->random, 8)
           : entry->origin.focus >= entry->input.count && !worker->trace.job.complained))
    end = (uint32_t)entry->input.count;
  bool backwards = is_read_backwards(&worker->trace) && !worker->spans.count;
  if (end != TRACE_NOWHERE)
    expand_beyond(&expansion, end);
  if (backwards)
    expand_beyond(&expansion, 0);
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
    draft_set(&passed.input, worker->step.input.items, worker->step.input.count);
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
