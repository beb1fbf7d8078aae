/* The slow and obvious twin of abi/node_apply.h, which it shares no code with: bit by bit where
 * bits move, and with 128-bit integers where numbers are meant. */
#pragma once

#include "abi/node.h"

#include <assert.h>
#include <math.h>

typedef __int128 Wide;

typedef union {
  uint64_t bits;
  float narrow;
  double wide;
} PlainNumber;

static inline uint64_t plain_cut(Wide value, unsigned width) {
  return (uint64_t)(value & (((Wide)1 << width) - 1));
}

static inline Wide plain_signed(uint64_t value, unsigned width) {
  return value >> (width - 1) ? (Wide)value - ((Wide)1 << width) : (Wide)value;
}

static inline double plain_number(uint64_t bits, unsigned width) {
  PlainNumber number = {bits};
  return width == 32 ? number.narrow : number.wide;
}

static inline uint64_t plain_bits(double value, unsigned width) {
  PlainNumber number = {0};
  if (width == 32)
    number.narrow = (float)value;
  else
    number.wide = value;
  return number.bits;
}

/* Bit `i` of the result of an operator that only moves bits. */
static inline bool plain_moved_bit(const Node *node, unsigned width, uint64_t a, uint64_t b,
                                   unsigned i) {
  Wide from = i;
  bool fill = (node->op == NODE_SEXT || node->op == NODE_ASHR) && a >> (width - 1);
  if (node->op == NODE_EXTRACT)
    from += node->detail;
  else if (node->op == NODE_BSWAP)
    from = width - 8 - i / 8 * 8 + i % 8;
  else if (node->op == NODE_SHL)
    from -= b;
  else if (node->op == NODE_LSHR || node->op == NODE_ASHR)
    from += b;
  else if (node->op == NODE_CONCAT && (from -= node->width - width) < 0)
    return b >> i & 1;
  return from >= 0 && from < width ? a >> (unsigned)from & 1 : fill;
}

static inline bool plain_compare(unsigned relations, bool less, bool equal, bool greater) {
  return (less && relations & RELATION_LESS) || (equal && relations & RELATION_EQUAL) ||
         (greater && relations & RELATION_GREATER) ||
         (!less && !equal && !greater && relations & RELATION_UNORDERED);
}

static inline Wide plain_apply(const Node *node, unsigned width, uint64_t a, uint64_t b) {
  Wide sa = plain_signed(a, width), sb = plain_signed(b, width), moved = 0;
  double x = plain_number(a, width), y = plain_number(b, width);
  // clang-format off
  switch (node->op) {
  case NODE_ADD: return (Wide)a + b;
  case NODE_SUB: return (Wide)a - b;
  case NODE_MUL: return sa * sb;
  case NODE_UDIV: return b ? (Wide)(a / b) : -1;
  case NODE_UREM: return b ? a - a / b * b : a;
  case NODE_SDIV: return sb ? sa / sb : sa < 0 ? 1 : -1;
  case NODE_SREM: return sb ? sa - sa / sb * sb : sa;
  case NODE_AND: return a & b;
  case NODE_OR: return a | b;
  case NODE_XOR: return a ^ b;
  case NODE_UCMP: return plain_compare(node->detail, a < b, a == b, a > b);
  case NODE_SCMP: return plain_compare(node->detail, sa < sb, sa == sb, sa > sb);
  case NODE_FCMP: return plain_compare(node->detail, x < y, x == y, x > y);
  case NODE_FADD: return plain_bits(x + y, width);
  case NODE_FSUB: return plain_bits(x - y, width);
  case NODE_FMUL: return plain_bits(x * y, width);
  case NODE_FDIV: return plain_bits(x / y, width);
  case NODE_FLOAT_RESIZE: return plain_bits(x, node->width);
  case NODE_SIGNED_TO_FLOAT: return plain_bits((double)sa, node->width);
  case NODE_UNSIGNED_TO_FLOAT: return plain_bits((double)a, node->width);
  case NODE_FLOAT_TO_INTEGER: return x >= -ldexp(1, 63) && x < ldexp(1, 64) ? (Wide)trunc(x) : 0;
  default: break;
  }
  // clang-format on
  for (unsigned i = 0; i < node->width; i++)
    moved |= (Wide)plain_moved_bit(node, width, a, b, i) << i;
  return moved;
}

/* Sets the value of node `id` from those of its operands. */
static inline void plain_evaluate(Node *nodes, const NodeTable *tables, NodeId id) {
  Node *node = &nodes[id];
  if (node->op < NODE_TABLE)
    return;
  assert(node->op != NODE_TABLE || tables);
  const Node *a = &nodes[node->a];
  uint64_t b = node->op >= NODE_ADD ? nodes[node->b].value : 0;
  Wide value = node->op == NODE_TABLE ? tables[node->b].entries[a->value]
                                      : plain_apply(node, a->width, a->value, b);
  node->value = plain_cut(value, node->width);
}
