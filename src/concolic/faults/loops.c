/* Pushes loops whose number of turns the input gives.
 *
 * In `for (i = 0; i < n; i++) out[i] = ...` no offset depends on the input, but the last one does.
 * An access that each turn brings `step` bytes closer to its object's end leaves it after
 * headroom / step + 1 more turns, so the loop's bound is asked to be that much further off. */
#include "concolic/faults/parts.h"

/* The last two tests of a loop's condition. */
typedef struct {
  uint32_t last_turn, exit;
} Loop;

static const Node *test_at(const Triggers *triggers, uint32_t event) {
  return triggers_node(triggers, triggers->trace->events.items[event].node);
}

/* A loop tests the same bytes again, and gets another answer. */
static bool is_loop(const Triggers *triggers, Loop loop) {
  const Node *before = test_at(triggers, loop.last_turn), *after = test_at(triggers, loop.exit);
  return (after->op == NODE_UCMP || after->op == NODE_SCMP) && before->op == after->op &&
         before->value != after->value && before->first == after->first &&
         before->last == after->last && before->mixed == after->mixed &&
         triggers_node(triggers, before->a)->width == triggers_node(triggers, after->a)->width;
}

static uint64_t difference(const Triggers *triggers, const Node *test) {
  return triggers_node(triggers, test->a)->value - triggers_node(triggers, test->b)->value;
}

/* Asks for so many more turns, and returns the bound. */
static NodeId ask_for_turns(Triggers *triggers, Loop loop, uint64_t turns, Stretch unit) {
  const Node *before = test_at(triggers, loop.last_turn), *after = test_at(triggers, loop.exit);
  uint64_t way_back = turns * (difference(triggers, before) - difference(triggers, after));
  bool is_b = triggers_node(triggers, after->a)->op == NODE_CONSTANT ||
              (triggers_node(triggers, after->b)->op != NODE_CONSTANT && after->a != before->a);
  NodeId bound = is_b ? after->b : after->a;
  const Node *node = triggers_node(triggers, bound);
  uint64_t value =
      (is_b ? node->value - way_back : node->value + way_back) & node_mask(node->width);
  vec_push(&triggers->questions, (Question){loop.exit, bound, value, .unit = unit,
                                            .more = (uint32_t)MIN(turns, PUSH_LIMIT),
                                            .turns = (uint32_t)MIN(turns, PUSH_LIMIT)});
  return bound;
}

static Stretch unit_of(const CheckRecord *check) {
  return (Stretch){MIN(check->earlier_cursor, check->cursor), check->cursor};
}

static void push(Triggers *triggers, Loop loop) {
  enum { ACCESS_LIMIT = 4, SOME_TURNS = 8 };
  uint64_t asked[ACCESS_LIMIT];
  size_t count = 0;
  Stretch unit = {0};
  vec_each (check, &triggers->trace->checks) {
    if (check->event <= loop.last_turn || check->event > loop.exit || !check->step ||
        !check_is_access(check) || check->fault || count == ACCESS_LIMIT)
      continue;
    uint64_t turns = check->headroom / check->step + 1;
    size_t same = 0;
    while (same < count && asked[same] != turns)
      same++;
    unit = unit_of(check);
    if (same == count)
      ask_for_turns(triggers, loop, asked[count++] = turns, unit);
  }
  /* Where that is out of reach, or no step has shown yet, less headroom is still a gain. */
  ask_of_fields(triggers, ask_for_turns(triggers, loop, SOME_TURNS, unit), loop.exit);
}

/* The count, if the event found one that is counted down to be at zero. */
static NodeId spent_count(const Triggers *triggers, const Event *event) {
  if (event->kind != EVENT_BRANCH)
    return NODE_NONE;
  const Node *test = triggers_node(triggers, event->node);
  if (!node_is_comparison(test->op) || test->mixed)
    return NODE_NONE;
  const Node *count = triggers_node(triggers, test->a), *zero = triggers_node(triggers, test->b);
  while (count->op == NODE_ZEXT || count->op == NODE_SEXT || count->op == NODE_EXTRACT)
    count = triggers_node(triggers, count->a);
  bool is_counted = (count->op == NODE_ADD || count->op == NODE_SUB) &&
                    triggers_node(triggers, count->b)->op == NODE_CONSTANT;
  return is_counted && !count->value && zero->op == NODE_CONSTANT && !zero->value ? test->a
                                                                                  : NODE_NONE;
}

/* A count that ran out just before the program gave up may be why it did. One more turn at a time
 * shows nothing new, so this makes room for many, and has the search go on from there. */
static void push_last_count(Triggers *triggers) {
  enum { LAST_EVENTS = 16, TURNS = 48 };
  const Trace *trace = triggers->trace;
  for (uint32_t back = 1; back <= MIN(LAST_EVENTS, trace->clean_count); back++) {
    uint32_t number = (uint32_t)trace->clean_count - back;
    const Event *event = &trace->events.items[number];
    NodeId count = spent_count(triggers, event);
    if (count && triggers_may_try(triggers, TRY_LAST_COUNT, 0,
                                  hash_mix(event->site, event->context), NULL)) {
      vec_push(&triggers->questions,
               (Question){number, count, TURNS, .more = TURNS, .is_step = true});
      return;
    }
  }
}

void ask_of_loops(Triggers *triggers) {
  const Trace *trace = triggers->trace;
  Map latest = {0}; /* by site: its last event, plus one */
  triggers->ends_loop.count = 0;
  vec_resize(&triggers->ends_loop, trace->events.count);
  for (uint32_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    if (event->kind != EVENT_BRANCH)
      continue;
    uint32_t *last = map_at(&latest, event->site);
    Loop loop = {*last - 1, i};
    triggers->ends_loop.items[i] = *last && is_loop(triggers, loop);
    *last = triggers->ends_loop.items[i] ? 0 : i + 1;
    if (triggers->ends_loop.items[i] && triggers->ways & WAY_PUSH &&
        triggers_may_try(triggers, TRY_LOOP, i, hash_mix(event->site, event->context), NULL))
      push(triggers, loop);
  }
  map_free(&latest);
  if (triggers->ways & WAY_PUSH)
    push_last_count(triggers);
}
