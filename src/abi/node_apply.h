/* What each operator computes: the one definition that the tracer and the solver share. */
#pragma once

#include "abi/node.h"
#include "abi/node_functions.h"

#include <string.h>

static inline double node_to_double(uint64_t bits, unsigned width) {
  uint32_t low = (uint32_t)bits;
  float narrow;
  double wide;
  memcpy(&narrow, &low, sizeof narrow);
  memcpy(&wide, &bits, sizeof wide);
  return width == 32 ? narrow : wide;
}

static inline uint64_t node_from_double(double wide, unsigned width) {
  float narrow = (float)wide;
  uint32_t low;
  uint64_t bits;
  memcpy(&low, &narrow, sizeof low);
  memcpy(&bits, &wide, sizeof bits);
  return width == 32 ? low : bits;
}

static inline uint64_t node_apply_float(const Node *node, double a, double b) {
  switch (node->op) {
  case NODE_FLOAT_TO_INTEGER:
    return a >= 0 && a < 0x1p64 ? (uint64_t)a : a < 0 && a >= -0x1p63 ? (uint64_t)(int64_t)a : 0;
  case NODE_FADD:
    return node_from_double(a + b, node->width);
  case NODE_FSUB:
    return node_from_double(a - b, node->width);
  case NODE_FMUL:
    return node_from_double(a * b, node->width);
  case NODE_FDIV:
    return node_from_double(a / b, node->width);
  case NODE_FUNCTION:
    return node_from_double(node_real_function(node->detail, node->width, a, b), node->width);
  case NODE_FCMP:
    return !!(node->detail & (a == b  ? RELATION_EQUAL
                              : a > b ? RELATION_GREATER
                              : a < b ? RELATION_LESS
                                      : RELATION_UNORDERED));
  default:
    return node_from_double(a, node->width);
  }
}

static inline uint64_t node_apply_unmasked(const Node *node, unsigned width, uint64_t a,
                                           uint64_t b) {
  int64_t signed_a = node_signed(a, width), signed_b = node_signed(b, width);
  switch (node->op) {
  case NODE_EXTRACT:
    return a >> node->detail;
  case NODE_ZEXT:
    return a;
  case NODE_SEXT:
    return (uint64_t)signed_a;
  case NODE_BSWAP:
    return __builtin_bswap64(a) >> (64 - width);
  case NODE_SIGNED_TO_FLOAT:
    return node_from_double((double)signed_a, node->width);
  case NODE_UNSIGNED_TO_FLOAT:
    return node_from_double((double)a, node->width);
  case NODE_ADD:
    return a + b;
  case NODE_SUB:
    return a - b;
  case NODE_MUL:
    return a * b;
  case NODE_UDIV:
    return b ? a / b : UINT64_MAX;
  case NODE_SDIV:
    if (!b)
      return signed_a < 0 ? 1 : UINT64_MAX;
    return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
  case NODE_UREM:
    return b ? a % b : a;
  case NODE_SREM:
    return !b ? a : signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b);
  case NODE_AND:
    return a & b;
  case NODE_OR:
    return a | b;
  case NODE_XOR:
    return a ^ b;
  case NODE_SHL:
    return b < width ? a << b : 0;
  case NODE_LSHR:
    return b < width ? a >> b : 0;
  case NODE_ASHR:
    return (uint64_t)(signed_a >> (b < width ? b : width - 1));
  case NODE_CONCAT:
    return a << (node->width - width) | b;
  case NODE_UCMP:
    return !!(node->detail & (a == b ? RELATION_EQUAL : a > b ? RELATION_GREATER : RELATION_LESS));
  case NODE_SCMP:
    return !!(node->detail & (a == b                ? RELATION_EQUAL
                              : signed_a > signed_b ? RELATION_GREATER
                                                    : RELATION_LESS));
  default:
    if (node->op == NODE_FUNCTION && node->detail < FUNCTION_FIRST_REAL)
      return node_integer_function(node->detail, width, a, b);
    return node_apply_float(node, node_to_double(a, width), node_to_double(b, width));
  }
}

/* The value of a node that is no leaf, given those of its operands. `width` is operand a's. */
static inline uint64_t node_apply(const Node *node, const NodeTable *tables, unsigned width,
                                  uint64_t a, uint64_t b) {
  uint64_t value = node->op == NODE_TABLE ? tables[node->b].entries[a & 0xff]
                                          : node_apply_unmasked(node, width, a, b);
  return value & node_mask(node->width);
}
