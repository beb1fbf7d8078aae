/* Most operators are Z3's own. Tables become decision trees on the bits of their index. */
#include "solver/smt_terms.h"

#include <string.h>

typedef Z3_ast BinaryMaker(Z3_context z3, Z3_ast a, Z3_ast b);

static BinaryMaker *const binary_makers[NODE_OP_COUNT] = {
    [NODE_ADD] = Z3_mk_bvadd,   [NODE_SUB] = Z3_mk_bvsub,     [NODE_MUL] = Z3_mk_bvmul,
    [NODE_UDIV] = Z3_mk_bvudiv, [NODE_SDIV] = Z3_mk_bvsdiv,   [NODE_UREM] = Z3_mk_bvurem,
    [NODE_SREM] = Z3_mk_bvsrem, [NODE_AND] = Z3_mk_bvand,     [NODE_OR] = Z3_mk_bvor,
    [NODE_XOR] = Z3_mk_bvxor,   [NODE_SHL] = Z3_mk_bvshl,     [NODE_LSHR] = Z3_mk_bvlshr,
    [NODE_ASHR] = Z3_mk_bvashr, [NODE_CONCAT] = Z3_mk_concat,
};

Z3_ast smt_constant(Z3_context z3, unsigned width, uint64_t value) {
  return Z3_mk_unsigned_int64(z3, value, Z3_mk_bv_sort(z3, width));
}

static Z3_ast bit_is_set(Z3_context z3, Z3_ast term, unsigned bit) {
  return Z3_mk_eq(z3, Z3_mk_extract(z3, bit, bit, term), smt_constant(z3, 1, 1));
}

/* Chooses among 2^bits entries by the low bits of `index`. Z3 shares equal terms, so runs of equal
 * entries collapse. */
static Z3_ast look_up(Z3_context z3, const uint64_t *entries, unsigned width, Z3_ast index,
                      unsigned bits) {
  size_t count = (size_t)1 << bits;
  if (memcmp(entries, entries + 1, (count - 1) * sizeof *entries) == 0)
    return smt_constant(z3, width, entries[0] & node_mask(width));
  Z3_ast clear = look_up(z3, entries, width, index, bits - 1);
  Z3_ast set = look_up(z3, entries + count / 2, width, index, bits - 1);
  return set == clear ? set : Z3_mk_ite(z3, bit_is_set(z3, index, bits - 1), set, clear);
}

static Z3_ast swap_bytes(Z3_context z3, Z3_ast a, unsigned width) {
  Z3_ast swapped = Z3_mk_extract(z3, 7, 0, a);
  for (unsigned low = 8; low < width; low += 8)
    swapped = Z3_mk_concat(z3, swapped, Z3_mk_extract(z3, low + 7, low, a));
  return swapped;
}

static Z3_ast compare_integers(Z3_context z3, bool is_signed, unsigned relations, Z3_ast a,
                               Z3_ast b) {
  BinaryMaker *less = is_signed ? Z3_mk_bvslt : Z3_mk_bvult;
  switch (relations & node_all_relations(NODE_UCMP)) {
  case 0:
    return Z3_mk_false(z3);
  case RELATION_EQUAL:
    return Z3_mk_eq(z3, a, b);
  case RELATION_LESS:
    return less(z3, a, b);
  case RELATION_GREATER:
    return less(z3, b, a);
  default:
    return Z3_mk_not(z3, compare_integers(z3, is_signed, ~relations, a, b));
  }
}

static Z3_ast magnitude(Z3_context z3, Z3_ast number, unsigned width) {
  return Z3_mk_bvand(z3, number, smt_constant(z3, width, node_mask(width - 1)));
}

/* A signed integer that is ordered as the number is, with both zeros at 0. */
static Z3_ast rank(Z3_context z3, Z3_ast number, unsigned width) {
  Z3_ast size = magnitude(z3, number, width);
  return Z3_mk_ite(z3, bit_is_set(z3, number, width - 1), Z3_mk_bvneg(z3, size), size);
}

static Z3_ast compare_floats(Z3_context z3, unsigned width, unsigned relations, Z3_ast a,
                             Z3_ast b) {
  Z3_ast infinity = smt_constant(z3, width, width == 32 ? 0x7f800000 : 0x7ff0000000000000);
  Z3_ast is_nan[] = {Z3_mk_bvugt(z3, magnitude(z3, a, width), infinity),
                     Z3_mk_bvugt(z3, magnitude(z3, b, width), infinity)};
  return Z3_mk_ite(z3, Z3_mk_or(z3, 2, is_nan),
                   relations & RELATION_UNORDERED ? Z3_mk_true(z3) : Z3_mk_false(z3),
                   compare_integers(z3, true, relations, rank(z3, a, width), rank(z3, b, width)));
}

Z3_ast smt_term(Z3_context z3, const Node *nodes, const NodeTable *tables, NodeId id,
                const Z3_ast *terms) {
  const Node *node = &nodes[id];
  if (node->op == NODE_CONSTANT)
    return smt_constant(z3, node->width, node->value);
  if (node_is_variable(node) || node_is_opaque(node->op))
    return Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)id), Z3_mk_bv_sort(z3, node->width));
  Z3_ast a = terms[node->a];
  unsigned width = nodes[node->a].width;
  switch (node->op) {
  case NODE_TABLE:
    return look_up(z3, tables[node->b].entries, node->width, a, 8);
  case NODE_EXTRACT:
    return Z3_mk_extract(z3, node->detail + node->width - 1, node->detail, a);
  case NODE_ZEXT:
    return Z3_mk_zero_ext(z3, node->width - width, a);
  case NODE_SEXT:
    return Z3_mk_sign_ext(z3, node->width - width, a);
  case NODE_BSWAP:
    return swap_bytes(z3, a, width);
  default:
    break;
  }
  Z3_ast b = terms[node->b];
  if (!node_is_comparison(node->op))
    return binary_makers[node->op](z3, a, b);
  Z3_ast holds = node->op == NODE_FCMP
                     ? compare_floats(z3, width, node->detail, a, b)
                     : compare_integers(z3, node->op == NODE_SCMP, node->detail, a, b);
  return Z3_mk_ite(z3, holds, smt_constant(z3, 1, 1), smt_constant(z3, 1, 0));
}
