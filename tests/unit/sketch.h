/* Writes expressions for tests as a tracer does: nothing is shared or simplified, and values come
 * from the plain evaluator. */
#pragma once

#include "plain.h"

#include "base/random.h"
#include "base/vec.h"
#include "expr/formula.h"

typedef struct {
  Vec(Node) nodes;
  Vec(NodeTable) tables;
  Indices variables;
  Random random;
  bool with_floats;           /* random expressions may compare floating-point numbers... */
  bool with_float_arithmetic; /* ...and compute them */
} Sketch;

enum { EQUAL = RELATION_EQUAL, LESS = RELATION_LESS, GREATER = RELATION_GREATER };

static inline void sketch_clear(Sketch *sketch) {
  sketch->nodes.count = sketch->tables.count = sketch->variables.count = 0;
}

static inline void sketch_free(Sketch *sketch) {
  vec_free(&sketch->nodes);
  vec_free(&sketch->tables);
  vec_free(&sketch->variables);
}

static inline Formula sketch_formula(const Sketch *sketch) {
  return (Formula){.nodes = sketch->nodes.items,
                   .node_count = (uint32_t)sketch->nodes.count,
                   .tables = sketch->tables.items,
                   .table_count = (uint32_t)sketch->tables.count};
}

static inline Node *sketch_at(const Sketch *sketch, NodeId id) {
  return &sketch->nodes.items[id];
}

/* Recomputes every value, after a test has changed those of variables. */
static inline void sketch_evaluate(Sketch *sketch) {
  for (NodeId id = 1; id < sketch->nodes.count; id++)
    plain_evaluate(sketch->nodes.items, sketch->tables.items, id);
}

static inline NodeId sketch_add(Sketch *sketch, Node node) {
  if (!sketch->nodes.count)
    vec_push(&sketch->nodes, (Node){0});
  NodeId id = (NodeId)sketch->nodes.count;
  node.value = plain_cut(node.value, node.width);
  node_summarise(&node, sketch->nodes.items);
  vec_push(&sketch->nodes, node);
  plain_evaluate(sketch->nodes.items, sketch->tables.items, id);
  if (node_is_variable(&node))
    vec_push(&sketch->variables, id);
  return id;
}

static inline NodeId sketch_constant(Sketch *sketch, unsigned width, uint64_t value) {
  return sketch_add(sketch, (Node){.op = NODE_CONSTANT, .width = width, .value = value});
}

/* A new variable; if it is a byte, the one after the last. */
static inline NodeId sketch_variable(Sketch *sketch, NodeOp op, unsigned width, uint64_t value) {
  uint32_t number = (uint32_t)sketch->variables.count;
  return sketch_add(sketch, (Node){.op = op, .width = width, .a = number, .value = value});
}

static inline NodeId sketch_unary(Sketch *sketch, NodeOp op, unsigned width, NodeId a) {
  return sketch_add(sketch, (Node){.op = op, .width = width, .a = a});
}

static inline NodeId sketch_binary(Sketch *sketch, NodeOp op, NodeId a, NodeId b) {
  unsigned width = sketch_at(sketch, a)->width;
  width += op == NODE_CONCAT ? sketch_at(sketch, b)->width : 0;
  return sketch_add(sketch, (Node){.op = op, .width = width, .a = a, .b = b});
}

static inline NodeId sketch_compare(Sketch *sketch, NodeOp op, unsigned relations, NodeId a,
                                    NodeId b) {
  return sketch_add(sketch, (Node){.op = op, .width = 1, .detail = relations, .a = a, .b = b});
}

/* As sketch_binary and sketch_compare, with a constant for b. */
static inline NodeId sketch_with(Sketch *sketch, NodeOp op, NodeId a, uint64_t b) {
  return sketch_binary(sketch, op, a, sketch_constant(sketch, sketch_at(sketch, a)->width, b));
}

static inline NodeId sketch_test(Sketch *sketch, NodeOp op, unsigned relations, NodeId a,
                                 uint64_t b) {
  NodeId constant = sketch_constant(sketch, sketch_at(sketch, a)->width, b);
  return sketch_compare(sketch, op, relations, a, constant);
}

/* A little-endian word of new bytes. */
static inline NodeId sketch_word(Sketch *sketch, unsigned width, uint64_t value) {
  NodeId word = sketch_variable(sketch, NODE_BYTE, 8, value);
  for (unsigned low = 8; low < width; low += 8)
    word = sketch_binary(sketch, NODE_CONCAT, sketch_variable(sketch, NODE_BYTE, 8, value >> low),
                         word);
  return word;
}

/* Often a value at which operators have a corner. */
static inline uint64_t sketch_random_value(Sketch *sketch, unsigned width) {
  uint64_t any = random_next(&sketch->random), small = any % 5 - 2;
  uint64_t choices[] = {any, any >> any % 64, any % 70, small,
                        (UINT64_C(1) << (width - 1)) + small};
  return plain_cut(choices[random_below(&sketch->random, COUNT_OF(choices))], width);
}

static inline unsigned sketch_random_width(Sketch *sketch) {
  static const unsigned widths[] = {1, 3, 8, 8, 13, 16, 32, 32, 64};
  return widths[random_below(&sketch->random, COUNT_OF(widths))];
}

static inline NodeId sketch_random_resize(Sketch *sketch, NodeId a, unsigned width) {
  unsigned own = sketch_at(sketch, a)->width;
  if (own < width)
    return sketch_unary(sketch, NODE_ZEXT + random_below(&sketch->random, 2), width, a);
  unsigned low =
      random_one_in(&sketch->random, 2) ? random_below(&sketch->random, own - width + 1) : 0;
  Node extract = {.op = NODE_EXTRACT, .width = width, .detail = low, .a = a};
  return own == width ? a : sketch_add(sketch, extract);
}

static inline NodeId sketch_random_table(Sketch *sketch, unsigned width, NodeId index) {
  NodeTable table;
  for (unsigned i = 0; i < 256; i++)
    table.entries[i] = i && !random_one_in(&sketch->random, 16)
                           ? table.entries[i - 1]
                           : sketch_random_value(sketch, width);
  vec_push(&sketch->tables, table);
  uint32_t number = (uint32_t)sketch->tables.count - 1;
  return sketch_add(sketch, (Node){.op = NODE_TABLE, .width = width, .a = index, .b = number});
}

static inline NodeId sketch_random(Sketch *sketch, unsigned width, unsigned depth);

static inline NodeId sketch_random_operand(Sketch *sketch, unsigned width, unsigned depth) {
  if (random_one_in(&sketch->random, 2))
    return sketch_constant(sketch, width, sketch_random_value(sketch, width));
  return sketch_random(sketch, width, depth);
}

/* An ordinary number, since the bits of a NaN that arithmetic makes are not defined. */
static inline NodeId sketch_random_float(Sketch *sketch, unsigned width, unsigned depth) {
  NodeId integer = sketch_random(sketch, sketch_random_width(sketch), depth);
  NodeOp convert = NODE_SIGNED_TO_FLOAT + random_below(&sketch->random, 2);
  NodeId number = sketch_unary(sketch, convert, 96 - width, integer);
  number = sketch_unary(sketch, NODE_FLOAT_RESIZE, width, number);
  NodeOp op = NODE_FADD + random_below(&sketch->random, 4);
  return sketch_with(sketch, op, number, plain_bits(0.5 + random_below(&sketch->random, 9), width));
}

static inline NodeId sketch_random_condition(Sketch *sketch, unsigned depth) {
  bool floats = sketch->with_floats && random_one_in(&sketch->random, 5);
  unsigned width = floats ? 32 << random_below(&sketch->random, 2) : sketch_random_width(sketch);
  NodeOp op = floats ? NODE_FCMP : NODE_UCMP + random_below(&sketch->random, 2);
  NodeId a = floats && sketch->with_float_arithmetic ? sketch_random_float(sketch, width, depth)
                                                     : sketch_random(sketch, width, depth);
  NodeId b = sketch_random_operand(sketch, width, depth);
  unsigned relations = 1 + random_below(&sketch->random, floats ? 14 : 6);
  bool swaps = random_one_in(&sketch->random, 4);
  return sketch_compare(sketch, op, relations, swaps ? b : a, swaps ? a : b);
}

/* A random expression over the variables made so far, which uses at least one. */
static inline NodeId sketch_random(Sketch *sketch, unsigned width, unsigned depth) {
  Random *random = &sketch->random;
  unsigned kind = depth-- ? random_below(random, 24) : 0;
  NodeId made;
  if (kind <= 1) {
    made = sketch->variables.items[random_below(random, sketch->variables.count)];
  } else if (kind == 2) {
    made = sketch_random_table(sketch, width, sketch_random(sketch, 8, 0));
  } else if (kind == 3) {
    unsigned own = 16 << random_below(random, 3);
    made = sketch_unary(sketch, NODE_BSWAP, own, sketch_random(sketch, own, depth));
  } else if (kind <= 5) {
    NodeId high = sketch_random(sketch, 8, depth);
    made = sketch_binary(sketch, NODE_CONCAT, high, sketch_random_operand(sketch, 8, depth));
  } else if (kind == 6) {
    made = sketch_random_condition(sketch, depth);
  } else if (kind == 7 && sketch->with_float_arithmetic) {
    made =
        sketch_unary(sketch, NODE_FLOAT_TO_INTEGER, width, sketch_random_float(sketch, 64, depth));
  } else if (kind <= 9) {
    made = sketch_random(sketch, sketch_random_width(sketch), depth);
  } else {
    NodeId a = sketch_random(sketch, width, depth), b = sketch_random_operand(sketch, width, depth);
    NodeOp op = NODE_ADD + random_below(random, NODE_ASHR - NODE_ADD + 1);
    bool swaps = random_one_in(random, 4);
    made = sketch_binary(sketch, op, swaps ? b : a, swaps ? a : b);
  }
  return sketch_random_resize(sketch, made, width);
}
