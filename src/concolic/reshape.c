#include "concolic/reshape.h"

#include "abi/node_apply.h"
#include "base/map.h"
#include "concolic/events.h"
#include "concolic/goals.h"
#include "solver/candidate.h"

enum {
  REACH_BEFORE = 20, /* bytes; a byte of flags can steer so many that follow */
  REACH_AFTER = 4,
  TURNS_PER_TEST = 8, /* one for each bit of a byte; a longer loop only counts */
  DECISION_LIMIT = 6, /* turned in one sample */
  RECORD_LIMIT = 8,   /* bytes from a count to what it repeats */
  PADDING = 8,
  SWAPS = 4,
  SMALL_NODES = 64,
};

/* The bytes that a value is made from. */
typedef struct {
  uint32_t first, last;
} Source;

typedef struct {
  uint32_t event, rank;
} Decision;

typedef Vec(Decision) Decisions;

static int by_rank(const void *a, const void *b) {
  return (int)((const Decision *)a)->rank - (int)((const Decision *)b)->rank;
}

static int by_event(const void *a, const void *b) {
  return (int)((const Decision *)a)->event - (int)((const Decision *)b)->event;
}

/* A few of the branches and amounts that bytes near the source decided, the nearest most likely. */
static Decisions choose_decisions(const Reshaper *reshaper, const Event *end, Source source) {
  const Trace *trace = reshaper->trace;
  Decisions decisions = {0};
  Map turns = {0};
  for (const Event *event = trace->events.items; event < end; event++) {
    if (event->kind != EVENT_BRANCH && event->kind != EVENT_AMOUNT)
      continue;
    const Node *node = trace_node(trace, event->node);
    if (node->first > node->last || node->last + REACH_BEFORE < source.first ||
        node->last > source.last + REACH_AFTER ||
        (event->kind == EVENT_BRANCH && !map_add(&turns, event->node)) ||
        (*map_at(&turns, hash_mix(event->site, node->last)))++ >= TURNS_PER_TEST)
      continue;
    uint32_t distance = MAX(node->last, source.last) - MIN(node->last, source.last);
    uint32_t rank = random_below(reshaper->random, 64 * (1 + distance));
    vec_push(&decisions, (Decision){(uint32_t)(event - trace->events.items), rank});
  }
  map_free(&turns);
  vec_sort(&decisions, by_rank);
  decisions.count = MIN(decisions.count, DECISION_LIMIT);
  vec_sort(&decisions, by_event);
  return decisions;
}

static Bytes *add_copy(const Reshaper *reshaper, const Bytes *input) {
  input_list_add(reshaper->made, input->items, input->count);
  return &vec_last(reshaper->made);
}

/* Adds the input with these bytes of `from` put before its own, which moves all the rest along. */
static void add_inserted(const Reshaper *reshaper, const Bytes *from, uint32_t start,
                         uint32_t end) {
  const Bytes *input = &reshaper->trace->input;
  Bytes *copy = add_copy(reshaper, input);
  candidate_replace(copy, start, 0, from->items + start, end - start);
  if (random_one_in(reshaper->random, 2))
    lengths_adjust(reshaper->spans, input, copy);
}

static void add_padded(const Reshaper *reshaper, const Bytes *input) {
  Bytes *copy = add_copy(reshaper, input);
  uint32_t kind = random_below(reshaper->random, 3);
  for (size_t left = PADDING >> random_below(reshaper->random, 4); left; left--)
    vec_push(copy, kind == 0   ? 0
                   : kind == 1 ? FILLER_LETTER
                               : (uint8_t)random_next(reshaper->random));
}

/* The changed bytes stay in place; or come before the old ones, which lengthens a varint; or come
 * before them with the source, which splits a run. */
static void add_answer(const Reshaper *reshaper, const Bytes *answer, Change change,
                       Source source) {
  const Bytes *input = &reshaper->trace->input;
  add_copy(reshaper, answer);
  if (change.is_resized)
    return;
  if (source.last + REACH_AFTER >= input->count)
    add_padded(reshaper, answer);
  uint32_t start = MIN(change.start, source.last), end = MAX(change.end, source.last + 1);
  if (change.end - change.start <= RECORD_LIMIT)
    add_inserted(reshaper, answer, change.start, change.end);
  if (end - start <= RECORD_LIMIT && end - start > change.end - change.start)
    add_inserted(reshaper, answer, start, end);
  Bytes resized = {0};
  if (lengths_resize(reshaper->spans, input, answer, FILLER_LETTER, &resized))
    add_copy(reshaper, &resized);
  vec_free(&resized);
}

/* The value of a small expression of one byte, if that were `byte`. */
static uint64_t value_with(const Trace *trace, NodeId id, uint8_t byte) {
  const Node *node = trace_node(trace, id);
  if (!node_arity(node->op))
    return node->op == NODE_BYTE ? byte : node->value;
  uint64_t b = node_arity(node->op) == 2 ? value_with(trace, node->b, byte) : 0;
  return node_apply(node, trace->tables.items, trace_node(trace, node->a)->width,
                    value_with(trace, node->a, byte), b);
}

/* The solver prefers letters, and so changes all bits of a byte of flags. These answers change as
 * few as they can, or make them all alike. */
static void add_answers_by_bits(const Reshaper *reshaper, Goal goal) {
  const Trace *trace = reshaper->trace;
  const Node *node = trace_node(trace, goal.node);
  if (!node_is_of_one_byte(node) || node->size > SMALL_NODES)
    return;
  unsigned count = 0;
  uint8_t flipped = 0, old = trace->input.items[node->first];
  for (unsigned bit = 0; bit < 8; bit++)
    if (goal_accepts(goal, value_with(trace, goal.node, old ^ 1 << bit)) && !count++)
      flipped = old ^ 1 << bit;
  if (count != 1)
    return;
  add_copy(reshaper, &trace->input)->items[node->first] = flipped;
  add_copy(reshaper, &trace->input)->items[node->first] = flipped > old ? UINT8_MAX : 0;
}

static void turn(const Reshaper *reshaper, const Event *event, Source source) {
  const Trace *trace = reshaper->trace;
  uint64_t amount =
      random_one_in(reshaper->random, 2) ? 1 : trace_node(trace, event->node)->value + 1;
  Goal goal = {event->node, &amount, 1, false};
  if (event->kind == EVENT_BRANCH) {
    uint32_t count = reshaper->sites->sites.items[event->site].outcome_count;
    uint32_t other = 1 + random_below(reshaper->random, MAX(count, 2) - 1);
    goal = goal_of_branch(reshaper->sites, event,
                          (trace_side(trace, reshaper->sites, event) + other) % count);
  }
  add_answers_by_bits(reshaper, goal);
  Answer answer = {0};
  Bytes candidate = {0};
  if (solver_find(reshaper->solver, goal, false, &answer) && answer.changes.count)
    add_answer(reshaper, &candidate,
               candidate_apply(&candidate, &trace->formula, &answer, FILLER_LETTER), source);
  vec_free(&candidate);
  vec_free(&answer.changes);
}

/* Without regard to any branch: more at the end, the source's last bytes again, others in their
 * place that the decoder has taken before, or one byte less. */
static void add_blind_edits(const Reshaper *reshaper, Source source) {
  const Bytes *input = &reshaper->trace->input;
  uint32_t size = 1 + random_below(reshaper->random, REACH_AFTER);
  if (source.last + REACH_BEFORE >= input->count)
    add_padded(reshaper, input);
  if (size <= source.last + 1)
    add_inserted(reshaper, input, source.last + 1 - size, source.last + 1);
  for (int i = 0; i < SWAPS; i++) {
    Bytes *copy = add_copy(reshaper, input);
    for (uint32_t at = source.last - MIN(source.last, i % 2); at <= source.last; at++)
      copy->items[at] =
          input->items[at - random_below(reshaper->random, MIN(at, REACH_BEFORE) + 1)];
  }
  if (source.first < source.last)
    candidate_replace(add_copy(reshaper, input), source.first, 1, NULL, 0);
}

/* A value without an expression may have been made by the last branch alone, and a byte that is a
 * copy of an earlier one by what follows the last new byte. */
static Source source_of(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_TEXT_BYTE &&
      (!event->node || trace_node(trace, event->node)->last < event->offset))
    return (Source){event->offset, event->offset};
  if (event->kind == EVENT_OPERANDS)
    while (event > trace->events.items && event->kind != EVENT_BRANCH)
      event--;
  if (event->kind != EVENT_BRANCH && event->kind != EVENT_TEXT_BYTE)
    return (Source){1, 0};
  return (Source){trace_node(trace, event->node)->first, trace_node(trace, event->node)->last};
}

void reshape_value(const Reshaper *reshaper, const Event *event) {
  const Trace *trace = reshaper->trace;
  Source source = source_of(trace, event);
  if (source.first > source.last || source.last >= trace->input.count)
    return;
  add_blind_edits(reshaper, source);
  Decisions decisions = choose_decisions(reshaper, event, source);
  const Event *next = trace->events.items;
  solver_begin(reshaper->solver, &trace->formula);
  vec_each (decision, &decisions) {
    for (; next < trace->events.items + decision->event; next++)
      if (next->kind == EVENT_BRANCH)
        goal_assume_taken(reshaper->solver, trace, reshaper->sites, next);
    turn(reshaper, next, source);
  }
  vec_free(&decisions);
}
