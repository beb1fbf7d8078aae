/* The fields that a size is computed from, and their extreme values. */
#include "concolic/faults/parts.h"
#include "expr/bounds.h"

/* Of a node no larger than FORMULA_SIZE_LIMIT, which bounds the recursion. */
static Bounds bounds_of(const Triggers *triggers, NodeId id) {
  const Node *node = triggers_node(triggers, id);
  unsigned arity = node_arity(node->op);
  if (node->op == NODE_CONSTANT)
    return bounds_of_range(node->value, node->value);
  if (!arity)
    return bounds_of_range(0,
                           node->op == NODE_LENGTH ? triggers->max_size : node_mask(node->width));
  Bounds a = bounds_of(triggers, node->a);
  return bounds_apply(node, triggers_node(triggers, node->a)->width, a,
                      arity == 2 ? bounds_of(triggers, node->b) : a);
}

static bool is_constant(const Triggers *triggers, NodeId id) {
  return triggers_node(triggers, id)->op == NODE_CONSTANT;
}

bool fields_is_arithmetic(const Triggers *triggers, NodeId id) {
  const Node *node = triggers_node(triggers, id);
  switch (node->op) {
  case NODE_ADD:
    return is_constant(triggers, node->a) || is_constant(triggers, node->b) ||
           bounds_of(triggers, node->a).possible & bounds_of(triggers, node->b).possible;
  case NODE_SUB:
  case NODE_MUL:
  case NODE_ZEXT:
  case NODE_SEXT:
    return true;
  case NODE_EXTRACT:
    return node->detail == 0;
  case NODE_SHL:
    return is_constant(triggers, node->b);
  case NODE_AND: /* as in rounding down to a multiple */
    return is_constant(triggers, node->b) &&
           triggers_node(triggers, node->b)->value >> (node->width - 1);
  default:
    return false;
  }
}

static void collect(const Triggers *triggers, NodeId id, Fields *fields) {
  const Node *node = triggers_node(triggers, id);
  if (fields_is_arithmetic(triggers, id)) {
    collect(triggers, node->a, fields);
    if (node_arity(node->op) == 2)
      collect(triggers, node->b, fields);
    return;
  }
  for (unsigned i = 0; i < fields->count; i++)
    if (fields->nodes[i] == id)
      return;
  if (node->op != NODE_CONSTANT && node->op != NODE_LENGTH && fields->count < FIELD_LIMIT) {
    fields->nodes[fields->count] = id;
    fields->highest[fields->count++] = bounds_of(triggers, id).high;
  }
}

Fields fields_find(const Triggers *triggers, NodeId number) {
  Fields fields = {0};
  if (triggers_node(triggers, number)->size <= FORMULA_SIZE_LIMIT)
    collect(triggers, number, &fields);
  return fields;
}

void ask_of_fields(Triggers *triggers, NodeId number, uint32_t event) {
  Fields fields = fields_find(triggers, number);
  for (unsigned i = 0; i < fields.count; i++) {
    uint64_t highest = fields.highest[i];
    const uint64_t extremes[] = {0, 1, highest, highest / 2, highest / 2 + 1};
    for (size_t k = 0; k < COUNT_OF(extremes); k++)
      if (extremes[k] != triggers_node(triggers, fields.nodes[i])->value)
        vec_push(&triggers->questions, (Question){event, fields.nodes[i], extremes[k],
                                                  .more = extremes[k] == highest ? SOME_MORE : 0});
  }
}
