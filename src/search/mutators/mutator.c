#include "search/mutators/mutator.h"

#include "concolic/goals.h"
#include "search/tuning.h"

#define ROW(id, name, ...) {id, &mutator_##name},
static const struct Row {
  PartId id;
  const Mutator *mutator;
} rows[] = {MUTATORS(ROW)};

/* Whether the row's mutator is switched on. If so, the next candidates are its own. */
static bool turn_to(Mutation *mutation, const struct Row *row) {
  if (!setting_uses(mutation->means.setting, row->id))
    return false;
  mutation->maker = row->id;
  mutation->means.counts[row->id].uses++;
  return true;
}

static uint64_t question_of_branch(const Trace *trace, const Sites *sites, const Event *event) {
  uint64_t state = event_parse_state(event);
  if (sites->sites.items[event->site].is_switch)
    return state;
  const Node *constant = event_missed_constant(trace, sites, event);
  return constant ? hash_mix(state, constant->value)
                  : state + 2 * trace_node(trace, event->node)->value;
}

/* Equal for events that ask the same. */
static uint64_t question_of(const Trace *trace, const Sites *sites, const Event *event) {
  switch (event->kind) {
  case EVENT_BRANCH:
    return question_of_branch(trace, sites, event);
  case EVENT_TOKEN:
    return hash_mix(mutator_key(event), hash_bytes(trace_text(trace, event), event->b));
  case EVENT_OPERANDS:
    return hash_mix(hash_mix(event->site, event->a), event->b);
  case EVENT_LOOKUP:
    return hash_mix(hash_mix(event->context, event->site + event->a), event->offset % KEY_NAMES);
  case EVENT_POSITION:
    return hash_mix(mutator_key(event), event->offset == TRACE_NOWHERE);
  default:
    return hash_mix(mutator_key(event), event->a);
  }
}

static uint32_t weight_of(const Mutation *mutation, const Event *event) {
  uint32_t reach = event_reach(mutation->trace, event), focus = mutation->entry->origin.focus;
  return reach < focus        ? EVENT_WEIGHT_BEFORE
         : reach <= focus + 1 ? EVENT_WEIGHT_NEAR
                              : EVENT_WEIGHT_AFTER;
}

/* Draws one event for each question, from `first` on, by weighted reservoir sampling. */
static void draw_events(Mutation *mutation, size_t first) {
  const Trace *trace = mutation->trace;
  map_clear(&mutation->scratch);
  mutation->draws.count = 0;
  for (size_t i = first; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    uint64_t question =
        question_of(trace, mutation->means.setting->sites, event) + (i < trace->clean_count);
    uint32_t *number = map_at(&mutation->scratch, question), weight = weight_of(mutation, event);
    if (!*number) {
      vec_push(&mutation->draws, (Draw){0});
      *number = (uint32_t)mutation->draws.count;
    }
    Draw *draw = &mutation->draws.items[*number - 1];
    draw->weight += weight;
    if (random_below(mutation->means.random, draw->weight) < weight)
      draw->event = (uint32_t)i;
  }
  mutation->is_drawn.count = 0;
  vec_resize(&mutation->is_drawn, trace->events.count);
  vec_each (draw, &mutation->draws)
    mutation->is_drawn.items[draw->event] = true;
}

static bool is_at_front(const Mutation *mutation, const Event *event) {
  uint32_t focus = mutation->entry->origin.focus, reach = event_reach(mutation->trace, event);
  if (event->kind == EVENT_LOOKUP)
    return event->offset <= focus && reach >= focus;
  if (event->kind != EVENT_TOKEN)
    return reach == focus + 1;
  return event->offset <= focus && (event->is_whole ? reach : event->offset + 1) >= focus;
}

static void try_event(Mutation *mutation, const Event *event) {
  mutation->is_at_front = is_at_front(mutation, event);
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->mutator->event_kinds & EVENT_BIT(event->kind) && turn_to(mutation, row))
      row->mutator->mutate(mutation, event);
}

/* A bypassed checksum need not hold in an answer, and a label decides nothing. */
static void pass_branch(Mutation *mutation, const Event *event) {
  const Means *means = &mutation->means;
  const Trace *trace = mutation->trace;
  if (means->setting->sites->sites.items[event->site].is_label)
    return;
  if (!bypasses_find(means->bypasses, event->site))
    goal_assume_taken(means->solver, trace, means->setting->sites, event);
  mutation->cursor = MAX(mutation->cursor, event_reach(trace, event));
  if (node_is_of_one_byte(trace_node(trace, event->node)))
    mutation->last_byte = trace_node(trace, event->node)->first;
}

void mutators_walk(Mutation *mutation, size_t first) {
  const Trace *trace = mutation->trace;
  draw_events(mutation, first);
  map_clear(&mutation->searches);
  solver_begin(mutation->means.solver, &trace->formula);
  mutation->cursor = mutation->last_byte = 0;
  for (size_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    mutation->is_clean = i < trace->clean_count;
    if (mutation->is_drawn.items[i])
      try_event(mutation, event);
    if (event->kind == EVENT_BRANCH)
      pass_branch(mutation, event);
  }
}

void mutators_run_on_whole(Mutation *mutation) {
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->mutator->mutate_whole && turn_to(mutation, row))
      row->mutator->mutate_whole(mutation);
}

void mutators_run_on_end(Mutation *mutation, uint32_t end) {
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->mutator->mutate_end && turn_to(mutation, row))
      row->mutator->mutate_end(mutation, end);
}
