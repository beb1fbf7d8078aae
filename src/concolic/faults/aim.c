#include "concolic/faults/parts.h"

#include "abi/node_apply.h"

void aim_offer(Aim *aim, const Bytes *input, Recipe recipe) {
  if (input->count > aim->max_size)
    return;
  FaultCandidate candidate = {.recipe = recipe};
  candidate_set(&candidate.input, input->items, input->count);
  vec_push(&aim->candidates, candidate);
}

void aim_offer_grown(Aim *aim, const Bytes *before, Bytes *grown, Recipe recipe) {
  uint64_t hash = hash_bytes(grown->items, MIN(before->count, grown->count));
  aim_offer(aim, grown, recipe);
  lengths_adjust(&aim->spans, before, grown);
  if (hash != hash_bytes(grown->items, MIN(before->count, grown->count)))
    aim_offer(aim, grown, recipe);
}

static NodeId add_node(Aim *aim, Node node) {
  Trace *trace = aim->trace;
  node_summarise(&node, trace->nodes.items);
  vec_push(&trace->nodes, node);
  trace->formula.nodes = trace->nodes.items;
  trace->formula.node_count = (uint32_t)trace->nodes.count;
  return trace->formula.node_count - 1;
}

NodeId aim_constant(Aim *aim, uint64_t value, unsigned width) {
  return add_node(
      aim, (Node){.op = NODE_CONSTANT, .width = (uint8_t)width, .value = value & node_mask(width)});
}

NodeId aim_binary(Aim *aim, NodeOp op, unsigned detail, NodeId a, NodeId b) {
  unsigned width = aim_node(aim, a)->width;
  Node node = {.op = op, .width = node_is_comparison(op) ? 1 : (uint8_t)width, .a = a, .b = b};
  node.detail = (uint8_t)detail;
  node.value = node_apply(&node, NULL, width, aim_node(aim, a)->value, aim_node(aim, b)->value);
  return add_node(aim, node);
}

NodeId aim_equals(Aim *aim, NodeId node, uint64_t value) {
  return aim_binary(aim, NODE_UCMP, RELATION_EQUAL, node,
                    aim_constant(aim, value, aim_node(aim, node)->width));
}

/* Sizes and offsets are tried with the extremes of their fields too, as those break the path in the
 * ways that checks most often forget. */
static void ask_of_arithmetic(Aim *aim, uint64_t key, NodeId number, uint32_t event) {
  if (!number ||
      !aim_may_try(aim, TRY_FIELDS, event, hash_mix(key, aim_node(aim, number)->size), NULL))
    return;
  ask_of_fields(aim, number, event);
  ask_of_wraps(aim, number, event);
}

static void ask_of_check(Aim *aim, const CheckRecord *check) {
  if (check_is_division(check))
    ask_of_divisor(aim, check);
  else if (check_is_access(check))
    ask_of_bounds(aim, check);
  if (check->is_sample)
    ask_of_arithmetic(aim, check->operation, check->size_node, check->event);
}

/* A size may wrap in the very test that is meant to guard it. */
static void ask_of_guard(Aim *aim, uint32_t number) {
  const Event *event = &aim->trace->events.items[number];
  Node test = *aim_node(aim, event->node);
  if ((test.op != NODE_UCMP && test.op != NODE_SCMP) || node_is_equality(&test))
    return;
  NodeId sides[] = {test.a, test.b};
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    const Node *side = aim_node(aim, sides[i]);
    if (side->first < side->last && side->size <= FORMULA_SIZE_LIMIT &&
        aim_may_try(aim, TRY_FIELDS, number, hash_mix(event->site, i), NULL))
      ask_of_wraps(aim, sides[i], number);
  }
}

static void ask_of_operations(Aim *aim) {
  const Trace *trace = aim->trace;
  vec_each (check, &trace->checks)
    if (!check->fault)
      ask_of_check(aim, check);
    else if (check->is_first_fault)
      ask_to_mend(aim, check);
  Map seen = {0};
  for (uint32_t i = 0; i < trace->events.count; i++)
    if (trace->events.items[i].kind == EVENT_BRANCH && map_add(&seen, trace->events.items[i].site))
      ask_of_guard(aim, i);
  map_free(&seen);
}

void aim_at_faults(Aim *aim, const Map *movable) {
  lengths_find(aim->trace, &aim->spans);
  aim->first_fault = UINT32_MAX;
  vec_each (check, &aim->trace->checks)
    aim->first_fault = check->is_first_fault ? check->event : aim->first_fault;
  if (aim->ways & WAY_SOLVE)
    ask_of_operations(aim);
  ask_of_loops(aim);
  answer_questions(aim);
  if (aim->ways & WAY_PUSH)
    aim_measure_repeats(aim, movable);
  if (aim->ways & WAY_LIFETIMES)
    aim_at_lifetimes(aim);
}

void aim_clear_candidates(Aim *aim) {
  vec_each (candidate, &aim->candidates)
    vec_free(&candidate->input);
  aim->candidates.count = 0;
}

void aim_free(Aim *aim) {
  aim_clear_candidates(aim);
  vec_free(&aim->candidates);
  vec_free(&aim->spans);
  vec_free(&aim->questions);
  vec_free(&aim->ends_loop);
}
