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

static const Node *test_at(const Aim *aim, uint32_t event) {
  return aim_node(aim, aim->trace->events.items[event].node);
}

/* A loop tests the same bytes again, and gets another answer. */
static bool is_loop(const Aim *aim, Loop loop) {
  const Node *before = test_at(aim, loop.last_turn), *after = test_at(aim, loop.exit);
  return (after->op == NODE_UCMP || after->op == NODE_SCMP) && before->op == after->op &&
         before->value != after->value && before->first == after->first &&
         before->last == after->last && before->mixed == after->mixed &&
         aim_node(aim, before->a)->width == aim_node(aim, after->a)->width;
}

static uint64_t difference(const Aim *aim, const Node *test) {
  return aim_node(aim, test->a)->value - aim_node(aim, test->b)->value;
}

/* Asks for so many more turns, and returns the bound. */
static NodeId ask_for_turns(Aim *aim, Loop loop, uint64_t turns, Stretch unit) {
  const Node *before = test_at(aim, loop.last_turn), *after = test_at(aim, loop.exit);
  uint64_t way_back = turns * (difference(aim, before) - difference(aim, after));
  bool is_b = aim_node(aim, after->a)->op == NODE_CONSTANT ||
              (aim_node(aim, after->b)->op != NODE_CONSTANT && after->a != before->a);
  NodeId bound = is_b ? after->b : after->a;
  const Node *node = aim_node(aim, bound);
  uint64_t value =
      (is_b ? node->value - way_back : node->value + way_back) & node_mask(node->width);
  vec_push(&aim->questions, (Question){loop.exit, bound, value, .unit = unit,
                                       .more = (uint32_t)MIN(turns, GROWTH_LIMIT),
                                       .turns = (uint32_t)MIN(turns, GROWTH_LIMIT)});
  return bound;
}

static Stretch unit_of(const CheckRecord *check) {
  return (Stretch){MIN(check->earlier_cursor, check->cursor), check->cursor};
}

static void push(Aim *aim, Loop loop) {
  enum { ACCESS_LIMIT = 4, SOME_TURNS = 8 };
  uint64_t asked[ACCESS_LIMIT];
  size_t count = 0;
  Stretch unit = {0};
  vec_each (check, &aim->trace->checks) {
    if (check->event <= loop.last_turn || check->event > loop.exit || !check->step ||
        !check_is_access(check) || check->fault || count == ACCESS_LIMIT)
      continue;
    uint64_t turns = check->headroom / check->step + 1;
    size_t same = 0;
    while (same < count && asked[same] != turns)
      same++;
    unit = unit_of(check);
    if (same == count)
      ask_for_turns(aim, loop, asked[count++] = turns, unit);
  }
  /* Where that is out of reach, or no step has shown yet, less headroom is still a gain. */
  ask_of_fields(aim, ask_for_turns(aim, loop, SOME_TURNS, unit), loop.exit);
}

void ask_of_loops(Aim *aim) {
  const Trace *trace = aim->trace;
  Map latest = {0}; /* by site: its last event, plus one */
  aim->ends_loop.count = 0;
  vec_resize(&aim->ends_loop, trace->events.count);
  for (uint32_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    if (event->kind != EVENT_BRANCH)
      continue;
    uint32_t *last = map_at(&latest, event->site);
    Loop loop = {*last - 1, i};
    aim->ends_loop.items[i] = *last && is_loop(aim, loop);
    *last = aim->ends_loop.items[i] ? 0 : i + 1;
    if (aim->ends_loop.items[i] && aim->ways & WAY_PUSH &&
        aim_may_try(aim, TRY_LOOP, i, hash_mix(event->site, event->context), NULL))
      push(aim, loop);
  }
  map_free(&latest);
}
