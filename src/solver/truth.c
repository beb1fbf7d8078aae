/* The commonest forms are written down directly. Others are evaluated once for each shape. */
#include "solver/truth.h"

#include "base/hash.h"

enum { CACHE_LIMIT = 1 << 17 }; /* tables, 8 MB with their index; a parser needs a few thousand */

typedef unsigned __int128 HalfSet;

void truth_free(TruthTables *truth) {
  cone_free(&truth->cone);
  map_free(&truth->by_shape);
  vec_free(&truth->tables);
}

void truth_attach(TruthTables *truth, const Formula *formula) {
  cone_attach(&truth->cone, formula);
}

/* A byte, widened or not, takes two runs of 128 values: one from 0, and one from the result. For
 * any other node the result is 0. */
static uint64_t start_of_upper_half(const Node *nodes, const Node *node) {
  if (node->op == NODE_BYTE || (node->op == NODE_ZEXT && nodes[node->a].op == NODE_BYTE))
    return 128;
  if (node->op == NODE_SEXT && nodes[node->a].op == NODE_BYTE)
    return node_mask(node->width) - 127;
  return 0;
}

/* Which of the 128 values from `start` stand in one of the `relations` to `constant`. */
static HalfSet compare_half(uint64_t start, unsigned relations, uint64_t constant) {
  HalfSet less = 0, equal = 0;
  if (constant >= start) {
    equal = constant - start < 128 ? (HalfSet)1 << (constant - start) : 0;
    less = equal - 1;
  }
  return (relations & RELATION_LESS ? less : 0) | (relations & RELATION_EQUAL ? equal : 0) |
         (relations & RELATION_GREATER ? ~(less | equal) : 0);
}

static bool tabulate_comparison(const Node *nodes, Goal goal, ByteSet *values) {
  const Node *node = &nodes[goal.node];
  if ((node->op != NODE_UCMP && node->op != NODE_SCMP) || nodes[node->b].op != NODE_CONSTANT)
    return false;
  uint64_t upper_start = start_of_upper_half(nodes, &nodes[node->a]);
  if (!upper_start)
    return false;
  unsigned relations =
      (goal_accepts(goal, 1) ? node->detail : 0) | (goal_accepts(goal, 0) ? ~node->detail : 0);
  uint64_t bias = node->op == NODE_SCMP ? UINT64_C(1) << (nodes[node->a].width - 1) : 0;
  uint64_t constant = nodes[node->b].value ^ bias;
  HalfSet lower = compare_half(bias, relations, constant);
  HalfSet upper = compare_half(upper_start ^ bias, relations, constant);
  *values = (ByteSet){{lower, lower >> 64, upper, upper >> 64}};
  return true;
}

static bool tabulate_switch(const Node *nodes, Goal goal, ByteSet *values) {
  uint64_t upper_start = start_of_upper_half(nodes, &nodes[goal.node]);
  if (!upper_start)
    return false;
  ByteSet listed = {0};
  for (uint32_t i = 0; i < goal.value_count; i++)
    if (goal.values[i] < 128 || goal.values[i] - upper_start < 128)
      byte_set_add(&listed, (uint8_t)goal.values[i]);
  *values = goal.negated ? byte_set_complement(listed) : listed;
  return true;
}

static ByteSet evaluate_all(Cone *cone, NodeId root, Goal goal) {
  ByteSet values = {0};
  for (unsigned value = 0; value < 256; value++) {
    vec_each (variable, &cone->variables)
      cone_set(cone, *variable, value);
    if (goal_accepts(goal, cone_value(cone, root)))
      byte_set_add(&values, value);
  }
  return values;
}

static bool tabulate_by_shape(TruthTables *truth, Goal goal, ByteSet *values) {
  cone_clear(&truth->cone);
  NodeId root = cone_add(&truth->cone, goal.node, TRUTH_NODE_LIMIT);
  if (!root)
    return false;
  if (truth->tables.count == CACHE_LIMIT) {
    truth->tables.count = 0;
    map_clear(&truth->by_shape);
  }
  uint64_t key = hash_mix(cone_shape(&truth->cone), goal.negated);
  for (uint32_t i = 0; i < goal.value_count; i++)
    key = hash_mix(key, goal.values[i]);
  uint32_t *position = map_at(&truth->by_shape, key); /* counted from 1 */
  if (!*position) {
    vec_push(&truth->tables, evaluate_all(&truth->cone, root, goal));
    *position = (uint32_t)truth->tables.count;
  }
  *values = truth->tables.items[*position - 1];
  return true;
}

bool truth_tabulate(TruthTables *truth, Goal goal, ByteSet *values) {
  const Node *nodes = truth->cone.source.nodes;
  return tabulate_comparison(nodes, goal, values) || tabulate_switch(nodes, goal, values) ||
         tabulate_by_shape(truth, goal, values);
}

uint8_t truth_choose(ByteSet values, uint64_t salt) {
  static const ByteSet classes[] = {
      {{0, 0x07fffffe07fffffe}},                  /* letters */
      {{0x03ff000000000000}},                     /* digits */
      {{0xffffffff00000000, 0x7fffffffffffffff}}, /* printable */
  };
  for (size_t i = 0; i < COUNT_OF(classes); i++) {
    ByteSet members = byte_set_intersect(values, classes[i]);
    if (!byte_set_is_empty(&members)) {
      values = members;
      break;
    }
  }
  return byte_set_nth(&values, (salt >> 32) * byte_set_count(&values) >> 32);
}
