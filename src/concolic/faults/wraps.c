/* Asks for sizes that wrap around to something small.
 *
 * A solver is slow at products, but this needs none. With its other fields fixed, the true value of
 * a size is linear in each one, so a division gives the least value of that field for which it
 * wraps. Where two fields are multiplied, values of the second near the square root are tried until
 * little is left over: that keeps both low enough for a check of each. */
#include "concolic/faults/parts.h"

typedef __int128 Exact;

typedef struct {
  Triggers *triggers;
  NodeId size;
  uint32_t event;
  Fields fields;
  uint64_t values[FIELD_LIMIT];
} Wrap;

/* Far above any width, and far enough below Exact's own limit. */
static Exact saturate(double value, Exact exact) {
  const double limit = 0x1p100;
  return value > limit ? (Exact)limit : value < -limit ? -(Exact)limit : exact;
}

static Exact multiply(Exact a, Exact b) {
  return saturate((double)a * (double)b, (Exact)((unsigned __int128)a * (unsigned __int128)b));
}

/* The node's value if nothing wrapped. */
static Exact evaluate(const Wrap *wrap, NodeId id) {
  const Node *node = triggers_node(wrap->triggers, id);
  for (unsigned i = 0; i < wrap->fields.count; i++)
    if (wrap->fields.nodes[i] == id)
      return wrap->values[i];
  switch (node->op) {
  case NODE_CONSTANT:
    return node_signed(node->value, node->width);
  case NODE_ADD:
    return evaluate(wrap, node->a) + evaluate(wrap, node->b);
  case NODE_SUB:
    return evaluate(wrap, node->a) - evaluate(wrap, node->b);
  case NODE_MUL:
    return multiply(evaluate(wrap, node->a), evaluate(wrap, node->b));
  case NODE_SHL:
    return multiply(evaluate(wrap, node->a),
                    (Exact)1 << triggers_node(wrap->triggers, node->b)->value % 64);
  default:
    return fields_is_arithmetic(wrap->triggers, id) ? evaluate(wrap, node->a) : node->value;
  }
}

/* Sets a field to the least value for which the size passes its width by at least `over`. Returns
 * by how much it does, or -1 if no value will do. */
static Exact make_wrap(Wrap *wrap, unsigned field, unsigned over) {
  Exact limit = (Exact)1 << triggers_node(wrap->triggers, wrap->size)->width;
  wrap->values[field] = 0;
  Exact base = evaluate(wrap, wrap->size);
  wrap->values[field] = 1;
  Exact slope = evaluate(wrap, wrap->size) - base;
  if (slope <= 0 || base >= limit)
    return -1;
  Exact value = (limit + over - base + slope - 1) / slope;
  wrap->values[field] = (uint64_t)value;
  return value <= wrap->fields.highest[field] ? base + slope * value - limit : -1;
}

static void reset(Wrap *wrap) {
  for (unsigned i = 0; i < wrap->fields.count; i++)
    wrap->values[i] = triggers_node(wrap->triggers, wrap->fields.nodes[i])->value;
}

static void ask(Wrap *wrap) {
  Triggers *triggers = wrap->triggers;
  NodeId all = NODE_NONE;
  for (unsigned i = 0; i < wrap->fields.count; i++) {
    NodeId one = triggers_equals(triggers, wrap->fields.nodes[i], wrap->values[i]);
    all = all ? triggers_binary(triggers, NODE_AND, 0, all, one) : one;
  }
  vec_push(&triggers->questions, (Question){wrap->event, all, 1, .more = SOME_MORE});
}

/* The least such value often leaves a size of zero, which is refused, so the next is tried too. */
static void wrap_by_one(Wrap *wrap, unsigned field) {
  reset(wrap);
  if (make_wrap(wrap, field, 0) < 0)
    return;
  ask(wrap);
  if (wrap->values[field]++ < wrap->fields.highest[field])
    ask(wrap);
}

static void wrap_by_two(Wrap *wrap, unsigned field, unsigned other) {
  enum { SEARCH_LIMIT = 256 };
  Wrap best = *wrap;
  Exact least = -1;
  reset(wrap);
  uint64_t low = 1, high = wrap->fields.highest[other];
  while (low < high) { /* for the least value of `other` that lets `field` be no greater */
    uint64_t middle = wrap->values[other] = low + (high - low) / 2;
    wrap->values[field] = MIN(middle, wrap->fields.highest[field]);
    if (evaluate(wrap, wrap->size) >> triggers_node(wrap->triggers, wrap->size)->width > 0)
      high = middle;
    else
      low = middle + 1;
  }
  for (uint64_t step = 0; step < SEARCH_LIMIT && step <= wrap->fields.highest[other] - low;
       step++) {
    wrap->values[other] = low + step;
    Exact left = make_wrap(wrap, field, 1);
    if (left >= 0 && (least < 0 || left < least)) {
      least = left;
      best = *wrap;
    }
  }
  if (least >= 0)
    ask(&best);
}

static void wrap_at(Triggers *triggers, NodeId size, uint32_t event) {
  Wrap wrap = {triggers, size, event, .fields = fields_find(triggers, size)};
  memcpy(wrap.values, wrap.fields.highest, sizeof wrap.values);
  if (evaluate(&wrap, size) >> triggers_node(triggers, size)->width <= 0)
    return;
  for (unsigned i = 0; i < wrap.fields.count; i++) {
    wrap_by_one(&wrap, i);
    for (unsigned other = 0; other < i; other++)
      wrap_by_two(&wrap, i, other);
  }
}

/* A sum can wrap at its own width, and at each that it was widened from. */
static void find_wraps(Triggers *triggers, NodeId id, uint32_t event, bool is_whole) {
  Node node = *triggers_node(triggers, id);
  bool widens = node.op == NODE_ZEXT || node.op == NODE_SEXT;
  if (!fields_is_arithmetic(triggers, id))
    return;
  if (is_whole && !widens)
    wrap_at(triggers, id, event);
  find_wraps(triggers, node.a, event, widens);
  if (node_arity(node.op) == 2)
    find_wraps(triggers, node.b, event, false);
}

void ask_of_wraps(Triggers *triggers, NodeId number, uint32_t event) {
  if (triggers_node(triggers, number)->size <= FORMULA_SIZE_LIMIT)
    find_wraps(triggers, number, event, true);
}
