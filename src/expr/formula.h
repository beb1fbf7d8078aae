/* A view of an array of nodes, such as one trace. */
#pragma once

#include "abi/node.h"

#include <stddef.h>

/* Node 0 is unused. A byte of the input is one node, however often it is read. */
typedef struct {
  const Node *nodes;
  uint32_t node_count;
  const NodeTable *tables;
  uint32_t table_count;
  const uint8_t *input; /* that the nodes' values were computed from */
  uint32_t input_size;
} Formula;

static inline bool node_is_variable(const Node *node) {
  return node->op != NODE_CONSTANT && node_arity(node->op) == 0;
}

static inline bool node_is_comparison(unsigned op) {
  return op == NODE_UCMP || op == NODE_SCMP || op == NODE_FCMP;
}

/* Whether it is an == or a !=. */
static inline bool node_is_equality(const Node *node) {
  return node_is_comparison(node->op) &&
         (node->detail == RELATION_EQUAL || node->detail == (RELATION_LESS | RELATION_GREATER));
}

/* Conversions count as arithmetic; comparisons do not. */
static inline bool node_is_float_arithmetic(unsigned op) {
  return (op >= NODE_SIGNED_TO_FLOAT && op <= NODE_FLOAT_RESIZE) ||
         (op >= NODE_FADD && op <= NODE_FDIV);
}

/* Whether Z3 and the decision diagrams have no form for it. */
static inline bool node_is_opaque(unsigned op) {
  return node_is_float_arithmetic(op) || op == NODE_FUNCTION;
}

/* Every relation that the operands of a comparison can be in. */
static inline unsigned node_all_relations(unsigned op) {
  unsigned ordered = RELATION_EQUAL | RELATION_GREATER | RELATION_LESS;
  return op == NODE_FCMP ? ordered | RELATION_UNORDERED : ordered;
}

/* The relations that say the same once the operands have changed places. */
static inline unsigned node_mirror_relations(unsigned relations) {
  return (relations & (RELATION_EQUAL | RELATION_UNORDERED)) |
         (relations & RELATION_GREATER ? RELATION_LESS : 0) |
         (relations & RELATION_LESS ? RELATION_GREATER : 0);
}
