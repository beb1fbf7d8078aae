/* Goes through a trace in order, and hands each event that is worth a candidate to its maker. */
#include "search/expansion.h"

uint32_t walk_reach(const Trace *trace, const Event *event) {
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

/* The nearer an event is to the change that made the entry, the less likely that it was tried in
 * the entry's parent. */
static uint32_t weight_of(const Expansion *expansion, const Event *event) {
  enum { BEFORE = 1, NEAR = 16, AFTER = 2 };
  uint32_t reach = walk_reach(expansion->trace, event), focus = expansion->entry->origin.focus;
  return reach < focus ? BEFORE : reach <= focus + 1 ? NEAR : AFTER;
}

/* Draws one event of each slot, from `first` on. */
static void choose_events(Expansion *expansion, size_t first) {
  Worker *worker = expansion->worker;
  const Trace *trace = expansion->trace;
  map_clear(&worker->slots);
  worker->draws.count = 0;
  for (size_t i = first; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    uint64_t slot = slot_of(worker->search, trace, event) + (i < trace->clean_count);
    uint32_t *number = map_at(&worker->slots, slot), weight = weight_of(expansion, event);
    if (!*number) {
      vec_push(&worker->draws, (Draw){0});
      *number = (uint32_t)worker->draws.count;
    }
    Draw *draw = &worker->draws.items[*number - 1];
    draw->weight += weight;
    if (random_below(&worker->random, draw->weight) < weight)
      draw->event = (uint32_t)i;
  }
  worker->is_chosen.count = 0;
  vec_resize(&worker->is_chosen, trace->events.count);
  vec_each (draw, &worker->draws)
    worker->is_chosen.items[draw->event] = true;
}

static void note_unmodelled(Search *search, const Trace *trace, const Event *event) {
  enum { NAME_LIMIT = 32 };
  const uint8_t *text = trace_text(trace, event);
  if (!sieve_add(&search->lost, hash_mix(hash_bytes(text, event->b), EVENT_LOST)))
    return;
  char *name = memory_copy(text, event->b);
  pthread_mutex_lock(&search->lock);
  if (search->unmodelled.count < NAME_LIMIT && !strings_contain(&search->unmodelled, name))
    strings_add(&search->unmodelled, name);
  pthread_mutex_unlock(&search->lock);
  free(name);
}

static bool is_at_front(const Expansion *expansion, const Event *event) {
  uint32_t focus = expansion->entry->origin.focus, reach = walk_reach(expansion->trace, event);
  if (event->kind != EVENT_TOKEN)
    return reach == focus + 1;
  return event->offset <= focus && (event->is_whole ? reach : event->offset + 1) >= focus;
}

static void try_event(Expansion *expansion, const Event *event) {
  expansion->is_at_front = is_at_front(expansion, event);
  if (event->kind == EVENT_BRANCH)
    flips_try(expansion, event);
  else if (event->kind == EVENT_TOKEN)
    tokens_try(expansion, event);
  else if (event->kind == EVENT_LOST)
    note_unmodelled(expansion->worker->search, expansion->trace, event);
  else
    values_try(expansion, event);
}

void walk_trace(Expansion *expansion, size_t first) {
  Worker *worker = expansion->worker;
  const Trace *trace = expansion->trace;
  choose_events(expansion, first);
  solver_begin(worker->solver, &trace->formula);
  expansion->cursor = expansion->last_byte = 0;
  for (size_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    expansion->is_clean = i < trace->clean_count;
    if (worker->is_chosen.items[i])
      try_event(expansion, event);
    if (event->kind == EVENT_BRANCH && !worker->search->sites->sites.items[event->site].is_label) {
      flips_assume(worker, event);
      expansion->cursor = MAX(expansion->cursor, walk_reach(trace, event));
      if (node_is_of_one_byte(trace_node(trace, event->node)))
        expansion->last_byte = trace_node(trace, event->node)->first;
    }
  }
}
