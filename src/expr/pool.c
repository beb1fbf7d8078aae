/* Hash-consing, after a few local rewrites that keep conditions in the forms that the counter has
 * closed answers for: constants on the right, no negation of a comparison, no nested extension. */
#include "expr/pool.h"

#include "abi/node_apply.h"
#include "base/hash.h"

#include <assert.h>

void pool_free(Pool *pool) {
  vec_free(&pool->nodes);
  vec_free(&pool->tables);
  map_free(&pool->node_by_hash);
  map_free(&pool->table_by_hash);
}

void pool_clear(Pool *pool) {
  pool->nodes.count = pool->tables.count = 0;
  map_clear(&pool->node_by_hash);
  map_clear(&pool->table_by_hash);
}

Formula pool_formula(const Pool *pool) {
  return (Formula){.nodes = pool->nodes.items,
                   .node_count = (uint32_t)pool->nodes.count,
                   .tables = pool->tables.items,
                   .table_count = (uint32_t)pool->tables.count};
}

static bool same_node(const Node *x, const Node *y) {
  return x->op == y->op && x->width == y->width && x->detail == y->detail && x->a == y->a &&
         x->b == y->b && x->value == y->value;
}

static NodeId intern(Pool *pool, Node node) {
  if (!pool->nodes.count)
    vec_push(&pool->nodes, (Node){0});
  uint64_t key = hash_mix(node.op | node.width << 8 | node.detail << 16, node.value);
  for (key = hash_mix(key, (uint64_t)node.a << 32 | node.b);; key++) {
    uint32_t *id = map_at(&pool->node_by_hash, key);
    if (!*id) {
      *id = (NodeId)pool->nodes.count;
      node_summarise(&node, pool->nodes.items);
      vec_push(&pool->nodes, node);
    }
    if (same_node(&pool->nodes.items[*id], &node))
      return *id;
  }
}

static bool is_commutative(unsigned op) {
  return op == NODE_ADD || op == NODE_MUL || op == NODE_AND || op == NODE_OR || op == NODE_XOR;
}

/* Each simplify_ function returns an equal node that is simpler, or NODE_NONE. */
static NodeId simplify_unary(Pool *pool, Node node) {
  Node a = pool_node(pool, node.a);
  bool extends = node.op == NODE_ZEXT || node.op == NODE_SEXT;
  if ((extends || node.op == NODE_EXTRACT) && node.width == a.width)
    return node.a;
  if (extends && (a.op == NODE_ZEXT || a.op == node.op))
    return pool_convert(pool, a.op, node.width, a.a);
  if (node.op != NODE_EXTRACT)
    return NODE_NONE;
  if (a.op == NODE_EXTRACT)
    return pool_extract(pool, a.a, a.detail + node.detail, node.width);
  if (node.detail == 0 && (a.op == NODE_ZEXT || a.op == NODE_SEXT))
    return pool_resize(pool, a.a, node.width, a.op == NODE_SEXT);
  return NODE_NONE;
}

static NodeId simplify_with_constant(Pool *pool, Node node, uint64_t constant) {
  Node a = pool_node(pool, node.a);
  bool all_ones = constant == node_mask(node.width);
  switch (node.op) {
  case NODE_XOR:
    if (constant && node_is_comparison(a.op))
      return pool_compare(pool, a.op, a.detail ^ node_all_relations(a.op), a.a, a.b);
    if (a.op == NODE_XOR && a.b == node.b)
      return a.a;
    return constant ? NODE_NONE : node.a;
  case NODE_ADD:
  case NODE_SUB:
  case NODE_SHL:
  case NODE_LSHR:
  case NODE_ASHR:
    return constant ? NODE_NONE : node.a;
  case NODE_MUL:
    return !constant ? node.b : constant == 1 ? node.a : NODE_NONE;
  case NODE_AND:
    return !constant ? node.b : all_ones ? node.a : NODE_NONE;
  case NODE_OR:
    return !constant ? node.a : all_ones ? node.b : NODE_NONE;
  default:
    return NODE_NONE;
  }
}

/* A truth value, perhaps widened, against a constant: C's `(a < b) != 0`. */
static NodeId simplify_test_of_bit(Pool *pool, Node node) {
  Node a = pool_node(pool, node.a);
  NodeId bit = a.op == NODE_ZEXT ? a.a : node.a;
  if (pool_width(pool, bit) != 1)
    return NODE_NONE;
  uint64_t constant = pool_node(pool, node.b).value;
  bool if_clear = node_apply(&node, NULL, a.width, 0, constant);
  bool if_set = node_apply(&node, NULL, a.width, 1, constant);
  return if_clear == if_set ? pool_constant(pool, 1, if_set) : if_set ? bit : pool_not(pool, bit);
}

static NodeId simplify_comparison(Pool *pool, Node node) {
  if (node.detail == 0 || node.detail == node_all_relations(node.op))
    return pool_constant(pool, 1, node.detail != 0);
  if (pool_is_constant(pool, node.a))
    return pool_compare(pool, node.op, node_mirror_relations(node.detail), node.b, node.a);
  if (node.op == NODE_FCMP)
    return NODE_NONE;
  if (node.a == node.b)
    return pool_constant(pool, 1, !!(node.detail & RELATION_EQUAL));
  return pool_is_constant(pool, node.b) ? simplify_test_of_bit(pool, node) : NODE_NONE;
}

static NodeId simplify_binary(Pool *pool, Node node) {
  if (node_is_comparison(node.op))
    return simplify_comparison(pool, node);
  if (pool_is_constant(pool, node.b))
    return simplify_with_constant(pool, node, pool_node(pool, node.b).value);
  if (pool_is_constant(pool, node.a) && is_commutative(node.op))
    return pool_binary(pool, node.op, node.b, node.a);
  if (node.a == node.b && (node.op == NODE_SUB || node.op == NODE_XOR))
    return pool_constant(pool, node.width, 0);
  if (node.a == node.b && (node.op == NODE_AND || node.op == NODE_OR))
    return node.a;
  return NODE_NONE;
}

NodeId pool_add(Pool *pool, Node node) {
  assert(node.width >= 1 && node.width <= 64);
  unsigned arity = node_arity(node.op);
  if (arity == 0) {
    node.value &= node_mask(node.width);
    return intern(pool, node);
  }
  Node a = pool_node(pool, node.a), b = arity == 2 ? pool_node(pool, node.b) : a;
  assert(a.width == b.width || node.op == NODE_CONCAT);
  node.value = node_apply(&node, pool->tables.items, a.width, a.value, b.value);
  if (a.op == NODE_CONSTANT && b.op == NODE_CONSTANT)
    return pool_constant(pool, node.width, node.value);
  NodeId simpler = arity == 1 ? simplify_unary(pool, node) : simplify_binary(pool, node);
  return simpler ? simpler : intern(pool, node);
}

NodeId pool_constant(Pool *pool, unsigned width, uint64_t value) {
  return pool_add(pool, (Node){.op = NODE_CONSTANT, .width = width, .value = value});
}

NodeId pool_variable(Pool *pool, unsigned width, uint32_t number) {
  return pool_add(pool, (Node){.op = NODE_FREE, .width = width, .a = number});
}

NodeId pool_binary(Pool *pool, NodeOp op, NodeId a, NodeId b) {
  assert(op >= NODE_ADD && op <= NODE_CONCAT);
  unsigned width = pool_width(pool, a) + (op == NODE_CONCAT ? pool_width(pool, b) : 0);
  return pool_add(pool, (Node){.op = op, .width = width, .a = a, .b = b});
}

NodeId pool_compare(Pool *pool, NodeOp op, unsigned relations, NodeId a, NodeId b) {
  assert(node_is_comparison(op));
  relations &= node_all_relations(op);
  return pool_add(pool, (Node){.op = op, .width = 1, .detail = relations, .a = a, .b = b});
}

NodeId pool_convert(Pool *pool, NodeOp op, unsigned width, NodeId a) {
  assert(op >= NODE_ZEXT && op <= NODE_FLOAT_RESIZE);
  assert(op > NODE_BSWAP || width >= pool_width(pool, a));
  return pool_add(pool, (Node){.op = op, .width = width, .a = a});
}

NodeId pool_extract(Pool *pool, NodeId a, unsigned low, unsigned width) {
  assert(low + width <= pool_width(pool, a));
  return pool_add(pool, (Node){.op = NODE_EXTRACT, .width = width, .detail = low, .a = a});
}

NodeId pool_resize(Pool *pool, NodeId a, unsigned width, bool is_signed) {
  if (width < pool_width(pool, a))
    return pool_extract(pool, a, 0, width);
  return pool_convert(pool, is_signed ? NODE_SEXT : NODE_ZEXT, width, a);
}

static uint32_t intern_table(Pool *pool, const NodeTable *table) {
  for (uint64_t key = hash_bytes(table, sizeof *table);; key++) {
    uint32_t *position = map_at(&pool->table_by_hash, key); /* counted from 1 */
    if (!*position) {
      vec_push(&pool->tables, *table);
      *position = (uint32_t)pool->tables.count;
    }
    if (memcmp(&pool->tables.items[*position - 1], table, sizeof *table) == 0)
      return *position - 1;
  }
}

NodeId pool_table(Pool *pool, unsigned width, const NodeTable *table, NodeId index) {
  assert(pool_width(pool, index) == 8);
  uint32_t number = intern_table(pool, table);
  return pool_add(pool, (Node){.op = NODE_TABLE, .width = width, .a = index, .b = number});
}

NodeId pool_not(Pool *pool, NodeId a) {
  return pool_binary(pool, NODE_XOR, a, pool_constant(pool, pool_width(pool, a), UINT64_MAX));
}

NodeId pool_nonzero(Pool *pool, NodeId a) {
  NodeId zero = pool_constant(pool, pool_width(pool, a), 0);
  return pool_compare(pool, NODE_UCMP, RELATION_LESS | RELATION_GREATER, a, zero);
}

NodeId pool_select(Pool *pool, NodeId condition, NodeId then, NodeId otherwise) {
  assert(pool_width(pool, condition) == 1);
  if (pool_is_constant(pool, condition))
    return pool_node(pool, condition).value ? then : otherwise;
  NodeId mask = pool_convert(pool, NODE_SEXT, pool_width(pool, then), condition);
  NodeId difference = pool_binary(pool, NODE_XOR, then, otherwise);
  return pool_binary(pool, NODE_XOR, otherwise, pool_binary(pool, NODE_AND, mask, difference));
}
