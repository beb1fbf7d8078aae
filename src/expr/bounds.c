/* Each operator yields a range or known bits, whichever is natural to it, and each of the two then
 * sharpens the other. */
#include "expr/bounds.h"

#include "abi/node_apply.h"
#include "base/memory.h"

Bounds bounds_of_range(uint64_t low, uint64_t high) {
  uint64_t varying = bits_up_to_highest(low ^ high);
  return (Bounds){low, high, low & ~varying, low | varying};
}

static Bounds of_bits(uint64_t ones, uint64_t possible) {
  return (Bounds){ones, possible, ones, possible};
}

static Bounds anything(unsigned width) {
  return of_bits(0, node_mask(width));
}

static Bounds both(Bounds a, Bounds b) {
  return (Bounds){MAX(a.low, b.low), MIN(a.high, b.high), a.ones | b.ones, a.possible & b.possible};
}

/* The values from `low` to `span` above it, unless they wrap around. */
static Bounds of_span(uint64_t low, unsigned __int128 span, unsigned width) {
  low &= node_mask(width);
  return low + span > node_mask(width) ? anything(width) : bounds_of_range(low, low + span);
}

static Bounds of_sum(Bounds a, Bounds b, unsigned width, bool subtracts) {
  unsigned __int128 span = (unsigned __int128)(a.high - a.low) + (b.high - b.low);
  Bounds sum = of_span(subtracts ? a.low - b.high : a.low + b.low, span, width);
  if (subtracts || a.possible & b.possible)
    return sum;
  return both(sum, of_bits(a.ones | b.ones, a.possible | b.possible));
}

static Bounds of_product(Bounds a, Bounds b, unsigned width) {
  if (!a.possible || !b.possible)
    return of_bits(0, 0);
  unsigned zeros = __builtin_ctzll(a.possible) + __builtin_ctzll(b.possible);
  Bounds aligned = of_bits(0, node_mask(width) & ~node_mask(zeros));
  if ((unsigned __int128)a.high * b.high > node_mask(width))
    return aligned;
  return both(aligned, bounds_of_range(a.low * b.low, a.high * b.high));
}

/* For an operator that only moves and copies bits. */
static Bounds of_moved_bits(const Node *node, unsigned width, Bounds a, Bounds b) {
  return of_bits(node_apply(node, NULL, width, a.ones, b.ones),
                 node_apply(node, NULL, width, a.possible, b.possible));
}

/* As of_moved_bits, if the operator also keeps the order of values. */
static Bounds of_monotone(const Node *node, unsigned width, Bounds a, Bounds b) {
  return both(of_moved_bits(node, width, a, b),
              bounds_of_range(node_apply(node, NULL, width, a.low, b.low),
                              node_apply(node, NULL, width, a.high, b.high)));
}

static Bounds of_shift(const Node *node, unsigned width, Bounds a, Bounds b) {
  if (b.low != b.high)
    return node->op == NODE_LSHR ? bounds_of_range(0, a.high) : anything(width);
  b = of_bits(b.low, b.low);
  bool overflows = node->op == NODE_SHL && (b.low >= width || a.high > node_mask(width) >> b.low);
  return overflows ? of_moved_bits(node, width, a, b) : of_monotone(node, width, a, b);
}

/* Maps signed order onto unsigned order. */
static Bounds flip_sign(Bounds bounds, unsigned width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  if ((bounds.low ^ bounds.high) & sign)
    return anything(width);
  return bounds_of_range(bounds.low ^ sign, bounds.high ^ sign);
}

static Bounds of_comparison(const Node *node, unsigned width, Bounds a, Bounds b) {
  bool may_equal =
      a.low <= b.high && b.low <= a.high && !(a.ones & ~b.possible) && !(b.ones & ~a.possible);
  if (node->op == NODE_SCMP) {
    a = flip_sign(a, width);
    b = flip_sign(b, width);
  }
  unsigned relations = (may_equal ? RELATION_EQUAL : 0) | (a.low < b.high ? RELATION_LESS : 0) |
                       (a.high > b.low ? RELATION_GREATER : 0);
  return of_bits(!(relations & ~node->detail), !!(relations & node->detail));
}

static Bounds of_division(const Node *node, unsigned width, Bounds a, Bounds b) {
  bool is_signed = node->op == NODE_SDIV || node->op == NODE_SREM;
  if (b.low == 0 || (is_signed && (a.high | b.high) >> (width - 1)))
    return anything(width);
  if (node->op == NODE_UREM || node->op == NODE_SREM)
    return bounds_of_range(0, MIN(a.high, b.high - 1));
  return bounds_of_range(a.low / b.high, a.high / b.low);
}

Bounds bounds_apply(const Node *node, unsigned width, Bounds a, Bounds b) {
  switch (node->op) {
  case NODE_EXTRACT:
    if (a.high >> node->detail > node_mask(node->width))
      return of_moved_bits(node, width, a, b);
    return of_monotone(node, width, a, b);
  case NODE_ZEXT:
    return a;
  case NODE_SEXT:
  case NODE_CONCAT:
    return of_monotone(node, width, a, b);
  case NODE_BSWAP:
  case NODE_AND:
  case NODE_OR:
    return of_moved_bits(node, width, a, b);
  case NODE_XOR:
    return of_bits((a.ones & ~b.possible) | (b.ones & ~a.possible),
                   (a.possible | b.possible) & ~(a.ones & b.ones));
  case NODE_ADD:
  case NODE_SUB:
    return of_sum(a, b, width, node->op == NODE_SUB);
  case NODE_MUL:
    return of_product(a, b, width);
  case NODE_UDIV:
  case NODE_SDIV:
  case NODE_UREM:
  case NODE_SREM:
    return of_division(node, width, a, b);
  case NODE_SHL:
  case NODE_LSHR:
  case NODE_ASHR:
    return of_shift(node, width, a, b);
  case NODE_UCMP:
  case NODE_SCMP:
    return of_comparison(node, width, a, b);
  default:
    return anything(node->width);
  }
}

/* The least value from `value` up that has all of `ones` and only `possible` bits, or `ones`. */
static uint64_t round_bits_up(uint64_t value, uint64_t ones, uint64_t possible) {
  uint64_t extra = value & ~possible, missing = ones & ~value;
  uint64_t below = bits_up_to_highest(extra | missing);
  if (missing >= extra)
    return (value & ~below) | ones;
  return (((value | below | ~possible | ones) + 1) & possible) | ones;
}

uint64_t bounds_round(Bounds bounds, uint64_t value, bool upwards) {
  if (value < bounds.low || value > bounds.high)
    value = upwards ? bounds.low : bounds.high;
  return upwards ? round_bits_up(value, bounds.ones, bounds.possible)
                 : ~round_bits_up(~value, ~bounds.possible, ~bounds.ones);
}
