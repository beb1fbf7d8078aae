/* Schoolbook circuits: ripple-carry addition, shift-and-add multiplication, restoring division. */
#include "solver/circuit.h"

Word circuit_constant(uint64_t value) {
  Word word;
  for (unsigned i = 0; i < 64; i++)
    word.bits[i] = value >> i & 1 ? BIT_TRUE : BIT_FALSE;
  return word;
}

BDD circuit_equal(const Word *a, const Word *b, unsigned width) {
  BDD equal = BIT_TRUE;
  for (unsigned i = 0; i < width; i++)
    equal = bdd_and(equal, bdd_biimp(a->bits[i], b->bits[i]));
  return equal;
}

static BDD less(const Word *a, const Word *b, unsigned width, bool is_signed) {
  BDD result = BIT_FALSE;
  for (unsigned i = 0; i < width; i++) {
    BDD decider = is_signed && i == width - 1 ? a->bits[i] : b->bits[i];
    result = bdd_ite(bdd_xor(a->bits[i], b->bits[i]), decider, result);
  }
  return result;
}

static Word choose(BDD condition, Word then, Word otherwise, unsigned width) {
  for (unsigned i = 0; i < width; i++)
    then.bits[i] = bdd_ite(condition, then.bits[i], otherwise.bits[i]);
  return then;
}

static Word bitwise(int op, Word a, const Word *b, unsigned width) {
  for (unsigned i = 0; i < width; i++)
    a.bits[i] = bdd_apply(a.bits[i], b->bits[i], op);
  return a;
}

/* `width` bits of `a`, which has `own_width`, from bit `low` up. Above them lies `fill`. */
static Word window(const Word *a, unsigned own_width, int low, unsigned width, BDD fill) {
  Word word = {0};
  for (int i = 0; i < (int)width; i++)
    word.bits[i] = low + i < 0 ? BIT_FALSE : low + i < (int)own_width ? a->bits[low + i] : fill;
  return word;
}

static Word add(Word a, const Word *b, unsigned width, bool subtracts) {
  BDD carry = subtracts ? BIT_TRUE : BIT_FALSE;
  for (unsigned i = 0; i < width; i++) {
    BDD differ = bdd_apply(a.bits[i], b->bits[i], subtracts ? bddop_biimp : bddop_xor);
    BDD sum = bdd_xor(differ, carry);
    carry = bdd_ite(differ, carry, a.bits[i]);
    a.bits[i] = sum;
  }
  return a;
}

static Word negate_if(BDD condition, Word a, unsigned width) {
  return condition == BIT_FALSE ? a : choose(condition, add((Word){0}, &a, width, true), a, width);
}

static Word multiply(const Word *a, const Word *b, unsigned width) {
  Word product = {0};
  for (unsigned i = 0; i < width; i++) {
    if (b->bits[i] == BIT_FALSE)
      continue;
    Word term = choose(b->bits[i], window(a, width, -(int)i, width, BIT_FALSE), (Word){0}, width);
    product = add(product, &term, width, false);
  }
  return product;
}

static Word divide(const Word *a, const Word *b, unsigned width, bool wants_remainder) {
  Word quotient = {0}, remainder = {0};
  for (unsigned i = width; i--;) {
    remainder = window(&remainder, width, -1, width, BIT_FALSE);
    remainder.bits[0] = a->bits[i];
    quotient.bits[i] = bdd_not(less(&remainder, b, width, false));
    Word taken = choose(quotient.bits[i], *b, (Word){0}, width);
    remainder = add(remainder, &taken, width, true);
  }
  return wants_remainder ? remainder : quotient;
}

static Word divide_signed(const Word *a, const Word *b, unsigned width, bool wants_remainder) {
  BDD a_sign = a->bits[width - 1], b_sign = b->bits[width - 1];
  Word a_size = negate_if(a_sign, *a, width), b_size = negate_if(b_sign, *b, width);
  return negate_if(wants_remainder ? a_sign : bdd_xor(a_sign, b_sign),
                   divide(&a_size, &b_size, width, wants_remainder), width);
}

static Word shift(unsigned op, Word a, const Word *b, unsigned width) {
  BDD fill = op == NODE_ASHR ? a.bits[width - 1] : BIT_FALSE;
  for (unsigned i = 0; i < width; i++) {
    int amount = i < 6 ? 1 << i : 64;
    if (b->bits[i] != BIT_FALSE)
      a = choose(b->bits[i], window(&a, width, op == NODE_SHL ? -amount : amount, width, fill), a,
                 width);
  }
  return a;
}

/* Chooses among 2^bits entries by the low bits of `index`. */
static Word look_up(const uint64_t *entries, unsigned width, const Word *index, unsigned bits) {
  if (bits-- == 0)
    return circuit_constant(entries[0] & node_mask(width));
  return choose(index->bits[bits], look_up(entries + (1 << bits), width, index, bits),
                look_up(entries, width, index, bits), width);
}

static BDD compare_integers(unsigned relations, const Word *a, const Word *b, unsigned width,
                            bool is_signed) {
  BDD holds = relations & RELATION_EQUAL ? circuit_equal(a, b, width) : BIT_FALSE;
  if (relations & RELATION_LESS)
    holds = bdd_or(holds, less(a, b, width, is_signed));
  if (relations & RELATION_GREATER)
    holds = bdd_or(holds, less(b, a, width, is_signed));
  return holds;
}

/* Apart from NaNs, numbers are ordered as their magnitudes are, negated by their signs. */
static BDD compare_floats(unsigned relations, const Word *a, const Word *b, unsigned width) {
  Word infinity = circuit_constant(width == 32 ? 0x7f800000 : 0x7ff0000000000000), ranks[2];
  BDD unordered = BIT_FALSE;
  for (int i = 0; i < 2; i++) {
    const Word *number = i ? b : a;
    Word magnitude = window(number, width - 1, 0, width, BIT_FALSE);
    unordered = bdd_or(unordered, less(&infinity, &magnitude, width, false));
    ranks[i] = negate_if(number->bits[width - 1], magnitude, width);
  }
  return bdd_ite(unordered, relations & RELATION_UNORDERED ? BIT_TRUE : BIT_FALSE,
                 compare_integers(relations, &ranks[0], &ranks[1], width, true));
}

static Word swap_bytes(const Word *a, unsigned width) {
  Word swapped = {0};
  for (unsigned i = 0; i < width; i++)
    swapped.bits[i] = a->bits[width - 8 - i / 8 * 8 + i % 8];
  return swapped;
}

Word circuit_apply(const Node *node, const NodeTable *tables, unsigned width, const Word *a,
                   const Word *b) {
  switch (node->op) {
  case NODE_TABLE:
    return look_up(tables[node->b].entries, node->width, a, 8);
  case NODE_EXTRACT:
    return window(a, width, node->detail, node->width, BIT_FALSE);
  case NODE_ZEXT:
    return *a;
  case NODE_SEXT:
    return window(a, width, 0, node->width, a->bits[width - 1]);
  case NODE_BSWAP:
    return swap_bytes(a, width);
  case NODE_CONCAT:
    return bitwise(bddop_or, window(a, width, (int)width - node->width, node->width, BIT_FALSE), b,
                   node->width);
  case NODE_ADD:
  case NODE_SUB:
    return add(*a, b, width, node->op == NODE_SUB);
  case NODE_MUL:
    return multiply(a, b, width);
  case NODE_UDIV:
  case NODE_UREM:
    return divide(a, b, width, node->op == NODE_UREM);
  case NODE_SDIV:
  case NODE_SREM:
    return divide_signed(a, b, width, node->op == NODE_SREM);
  case NODE_AND:
    return bitwise(bddop_and, *a, b, width);
  case NODE_OR:
    return bitwise(bddop_or, *a, b, width);
  case NODE_XOR:
    return bitwise(bddop_xor, *a, b, width);
  case NODE_SHL:
  case NODE_LSHR:
  case NODE_ASHR:
    return shift(node->op, *a, b, width);
  case NODE_FCMP:
    return (Word){{compare_floats(node->detail, a, b, width)}};
  default:
    return (Word){{compare_integers(node->detail, a, b, width, node->op == NODE_SCMP)}};
  }
}
