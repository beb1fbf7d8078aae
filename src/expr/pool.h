/* Builds expressions that come from no trace, such as a branch's condition read from the program.
 *
 * Equal expressions get equal ids, constants are folded, and identities such as x + 0 are dropped,
 * so a result need not have the operator that was asked for. Operands must be nodes of the same
 * pool, with the widths that abi/node.h demands. A zeroed Pool is empty. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "expr/formula.h"

typedef struct {
  Vec(Node) nodes;
  Vec(NodeTable) tables;
  Map node_by_hash, table_by_hash;
} Pool;

void pool_free(Pool *pool);

/* Forgets every node, and keeps the memory. */
void pool_clear(Pool *pool);

/* A view that holds until the next node is added. */
Formula pool_formula(const Pool *pool);

/* A copy, as adding nodes moves them. */
static inline Node pool_node(const Pool *pool, NodeId id) {
  return pool->nodes.items[id];
}

static inline unsigned pool_width(const Pool *pool, NodeId id) {
  return pool->nodes.items[id].width;
}

/* If it is, pool_node(pool, id).value is the constant. */
static inline bool pool_is_constant(const Pool *pool, NodeId id) {
  return pool->nodes.items[id].op == NODE_CONSTANT;
}

/* Adds any node, given its op, width, detail, a and b, and its value if it is a leaf. */
NodeId pool_add(Pool *pool, Node node);

/* `value` is cut to `width` bits. */
NodeId pool_constant(Pool *pool, unsigned width, uint64_t value);

/* A NODE_FREE. The same number at two widths makes two unrelated variables. */
NodeId pool_variable(Pool *pool, unsigned width, uint32_t number);

/* NODE_ADD to NODE_CONCAT. */
NodeId pool_binary(Pool *pool, NodeOp op, NodeId a, NodeId b);

/* NODE_UCMP, NODE_SCMP or NODE_FCMP, true for a set of RELATION_ bits. */
NodeId pool_compare(Pool *pool, NodeOp op, unsigned relations, NodeId a, NodeId b);

/* NODE_ZEXT to NODE_FLOAT_RESIZE, with a result of `width` bits. */
NodeId pool_convert(Pool *pool, NodeOp op, unsigned width, NodeId a);

/* `width` bits of `a`, from bit `low` up. */
NodeId pool_extract(Pool *pool, NodeId a, unsigned low, unsigned width);

/* A C conversion between integers: truncates, or extends as `is_signed` says. */
NodeId pool_resize(Pool *pool, NodeId a, unsigned width, bool is_signed);

/* The entry of `table`, cut to `width` bits, at an `index` of 8 bits. The table is copied. */
NodeId pool_table(Pool *pool, unsigned width, const NodeTable *table, NodeId index);

/* Flips every bit; of one bit, that is logical negation. */
NodeId pool_not(Pool *pool, NodeId a);

/* One bit: whether `a` is not zero. */
NodeId pool_nonzero(Pool *pool, NodeId a);

/* `condition ? then : otherwise`, for a condition of one bit. */
NodeId pool_select(Pool *pool, NodeId condition, NodeId then, NodeId otherwise);
