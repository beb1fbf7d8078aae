#include "concolic/faults/parts.h"

#include "abi/node_apply.h"

void triggers_offer(Triggers *triggers, const Bytes *input, Recipe recipe) {
  if (input->count > triggers->max_size)
    return;
  FaultCandidate candidate = {.recipe = recipe};
  candidate_set(&candidate.input, input->items, input->count);
  vec_push(&triggers->candidates, candidate);
}

void triggers_offer_grown(Triggers *triggers, const Bytes *before, Bytes *grown, Recipe recipe) {
  uint64_t hash = hash_bytes(grown->items, MIN(before->count, grown->count));
  triggers_offer(triggers, grown, recipe);
  lengths_adjust(&triggers->spans, before, grown);
  if (hash != hash_bytes(grown->items, MIN(before->count, grown->count)))
    triggers_offer(triggers, grown, recipe);
}

static NodeId add_node(Triggers *triggers, Node node) {
  Trace *trace = triggers->trace;
  node_summarise(&node, trace->nodes.items);
  vec_push(&trace->nodes, node);
  trace->formula.nodes = trace->nodes.items;
  trace->formula.node_count = (uint32_t)trace->nodes.count;
  return trace->formula.node_count - 1;
}

NodeId triggers_constant(Triggers *triggers, uint64_t value, unsigned width) {
  return add_node(
      triggers,
      (Node){.op = NODE_CONSTANT, .width = (uint8_t)width, .value = value & node_mask(width)});
}

NodeId triggers_binary(Triggers *triggers, NodeOp op, unsigned detail, NodeId a, NodeId b) {
  unsigned width = triggers_node(triggers, a)->width;
  Node node = {.op = op, .width = node_is_comparison(op) ? 1 : (uint8_t)width, .a = a, .b = b};
  node.detail = (uint8_t)detail;
  node.value = node_apply(&node, NULL, width, triggers_node(triggers, a)->value,
                          triggers_node(triggers, b)->value);
  return add_node(triggers, node);
}

NodeId triggers_equals(Triggers *triggers, NodeId node, uint64_t value) {
  return triggers_binary(triggers, NODE_UCMP, RELATION_EQUAL, node,
                         triggers_constant(triggers, value, triggers_node(triggers, node)->width));
}

/* Sizes and offsets are tried with the extremes of their fields too, as those break the path in the
 * ways that checks most often forget. */
static void ask_of_arithmetic(Triggers *triggers, uint64_t key, NodeId number, uint32_t event) {
  if (!number || !triggers_may_try(triggers, TRY_FIELDS, event,
                                   hash_mix(key, triggers_node(triggers, number)->size), NULL))
    return;
  ask_of_fields(triggers, number, event);
  ask_of_wraps(triggers, number, event);
}

static void ask_of_check(Triggers *triggers, const CheckRecord *check) {
  if (check_is_division(check))
    ask_of_divisor(triggers, check);
  else if (check_is_access(check))
    ask_of_bounds(triggers, check);
  if (check->is_sample)
    ask_of_arithmetic(triggers, check->operation, check->size_node, check->event);
}

/* A size may wrap in the very test that is meant to guard it. */
static void ask_of_guard(Triggers *triggers, uint32_t number) {
  const Event *event = &triggers->trace->events.items[number];
  Node test = *triggers_node(triggers, event->node);
  if ((test.op != NODE_UCMP && test.op != NODE_SCMP) || node_is_equality(&test))
    return;
  NodeId sides[] = {test.a, test.b};
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    const Node *side = triggers_node(triggers, sides[i]);
    if (side->first < side->last && side->size <= FORMULA_SIZE_LIMIT &&
        triggers_may_try(triggers, TRY_FIELDS, number, hash_mix(event->site, i), NULL))
      ask_of_wraps(triggers, sides[i], number);
  }
}

static void ask_of_operations(Triggers *triggers) {
  const Trace *trace = triggers->trace;
  vec_each (check, &trace->checks)
    if (!check->fault)
      ask_of_check(triggers, check);
    else if (check->is_first_fault)
      ask_to_mend(triggers, check);
  Map seen = {0};
  for (uint32_t i = 0; i < trace->events.count; i++)
    if (trace->events.items[i].kind == EVENT_BRANCH && map_add(&seen, trace->events.items[i].site))
      ask_of_guard(triggers, i);
  map_free(&seen);
}

void triggers_find(Triggers *triggers, const Map *movable) {
  lengths_find(triggers->trace, &triggers->spans);
  triggers->first_fault = UINT32_MAX;
  vec_each (check, &triggers->trace->checks)
    triggers->first_fault = check->is_first_fault ? check->event : triggers->first_fault;
  if (triggers->ways & WAY_SOLVE)
    ask_of_operations(triggers);
  ask_of_loops(triggers);
  answer_questions(triggers);
  if (triggers->ways & WAY_PUSH)
    triggers_measure_repeats(triggers, movable);
  if (triggers->ways & WAY_LIFETIMES)
    triggers_add_stale_uses(triggers);
}

void triggers_clear_candidates(Triggers *triggers) {
  vec_each (candidate, &triggers->candidates)
    vec_free(&candidate->input);
  triggers->candidates.count = 0;
}

void triggers_free(Triggers *triggers) {
  triggers_clear_candidates(triggers);
  vec_free(&triggers->candidates);
  vec_free(&triggers->spans);
  vec_free(&triggers->questions);
  vec_free(&triggers->ends_loop);
}
