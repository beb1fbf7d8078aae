#include "solver/digits.h"

#include "abi/node_apply.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

enum { DIGIT_LIMIT = 20, DECIMALS_LIMIT = 17 };
static const double REAL_TOLERANCE = 1e-5; /* a loop rounds at each digit, perhaps to 32 bits */

/* That a node has a certain value. */
typedef struct {
  const Node *node;
  uint64_t value;
} Demand;

static bool spells(const Formula *formula, const Node *node, unsigned base) {
  if (node->mixed || node->first > node->last || node->last - node->first >= DIGIT_LIMIT)
    return false;
  uint64_t value = 0;
  for (uint32_t at = node->first; at <= node->last; at++) {
    int byte = formula->input[at];
    unsigned digit = isdigit(byte) ? byte - '0' : isxdigit(byte) ? tolower(byte) - 'a' + 10 : base;
    if (digit >= base)
      return false;
    value = value * base + digit;
  }
  return (value & node_mask(node->width)) == node->value;
}

/* Of a scaled number, such as an index: the nearest value that goes at least as far. */
static bool unscale(const Formula *formula, Demand *demand) {
  const Node *node = demand->node, *inner = &formula->nodes[node->a];
  const Node *scale = &formula->nodes[node->b];
  if (scale->op != NODE_CONSTANT || !scale->value)
    return false;
  bool rounds_up = demand->value > node->value && demand->value % scale->value;
  *demand = (Demand){inner, demand->value / scale->value + rounds_up};
  return true;
}

/* Turns a demand on a widened, an offset or a scaled number into one on the number. */
static bool unwrap(const Formula *formula, Demand *demand) {
  const Node *node = demand->node;
  if (node->op == NODE_MUL)
    return unscale(formula, demand);
  bool is_offset =
      (node->op == NODE_ADD || node->op == NODE_SUB) && formula->nodes[node->b].op == NODE_CONSTANT;
  if (!is_offset && node->op != NODE_ZEXT && node->op != NODE_SEXT)
    return false;
  const Node *inner = &formula->nodes[node->a];
  *demand = (Demand){inner, (demand->value + inner->value - node->value) & node_mask(inner->width)};
  return true;
}

/* The first base, from that of this turn on, in which the node's bytes spell its value; or 0. */
static uint8_t base_of(const Formula *formula, const Node *node, uint32_t turn) {
  static const uint8_t bases[DIGITS_BASE_COUNT] = {10, 16, 8};
  for (size_t i = 0; i < COUNT_OF(bases); i++)
    if (spells(formula, node, bases[(turn + i) % COUNT_OF(bases)]))
      return bases[(turn + i) % COUNT_OF(bases)];
  return 0;
}

/* The innermost number is the one that was read: a sum with it spells the digits only by chance. */
static bool grant(Bytes *candidate, const Formula *formula, Demand demand, uint32_t turn,
                  Change *change) {
  Demand granted = {0};
  do
    if (base_of(formula, demand.node, turn))
      granted = demand;
  while (unwrap(formula, &demand));
  const Node *node = granted.node;
  if (!node || granted.value == node->value)
    return false;
  Node numeral = {.op = NODE_NUMERAL,
                  .width = 64,
                  .detail = base_of(formula, node, turn),
                  .a = node->first,
                  .b = node->last - node->first + 1};
  candidate_set(candidate, formula->input, formula->input_size);
  *change = candidate_assign(candidate, &numeral, granted.value, 0);
  return true;
}

/* The value nearest to `other` that stands in one of the relations to it. */
static uint64_t nearest(const Node *other, unsigned relations, unsigned above) {
  uint64_t step = relations & RELATION_EQUAL ? 0 : relations & above ? 1 : UINT64_MAX;
  return (other->value + step) & node_mask(other->width);
}

/* Whether the bytes of a floating-point node spell about its value, with or without a point. */
static bool spells_real(const Formula *formula, const Node *node) {
  char text[2 * DIGIT_LIMIT] = {0}, *end;
  if (node->mixed || node->first > node->last || node->last - node->first >= sizeof text - 1)
    return false;
  memcpy(text, formula->input + node->first, node->last - node->first + 1);
  double spelt = strtod(text, &end), value = node_to_double(node->value, node->width);
  return !*end && strspn(text, "0123456789.") == strlen(text) &&
         fabs(spelt - value) <= spelt * REAL_TOLERANCE;
}

/* Turns a demand on a sum or a product with a constant into one on its other operand. */
static const Node *unwrap_real(const Formula *formula, const Node *node, double *value) {
  if (node->op == NODE_FLOAT_RESIZE || node->op == NODE_AND) /* the latter is fabs */
    return &formula->nodes[node->a];
  if (node->op < NODE_FADD || node->op > NODE_FDIV)
    return NULL;
  const Node *a = &formula->nodes[node->a], *b = &formula->nodes[node->b];
  bool moves_b = a->op == NODE_CONSTANT || (b->op != NODE_CONSTANT && b->last > a->last);
  double other = node_to_double((moves_b ? a : b)->value, node->width);
  *value = node->op == NODE_FADD   ? *value - other
           : node->op == NODE_FSUB ? (moves_b ? other - *value : *value + other)
           : node->op == NODE_FMUL ? *value / other
                                   : (moves_b ? other / *value : *value * other);
  return moves_b ? b : a;
}

/* The fewest decimals that spell a number, but for the noise of arithmetic. */
static int decimals_of(double value, unsigned width) {
  int decimals = 0;
  for (double scaled = fabs(value); decimals < DECIMALS_LIMIT; decimals++, scaled *= 10)
    if (fabs(scaled - round(scaled)) <= scaled * (width == 32 ? 1e-7 : 1e-13))
      break;
  return decimals;
}

/* The outermost number is the one that was read, as those within it are its first digits. Zeros
 * spell any multiple of themselves, so there every other turn looks further in. */
static bool grant_real(Bytes *candidate, const Formula *formula, const Node *node, double value,
                       uint32_t turn, Change *change) {
  while (node && (!spells_real(formula, node) ||
                  (!node->value && turn % 2 && (node->op == NODE_FMUL || node->op == NODE_FDIV))))
    node = unwrap_real(formula, node, &value);
  if (!node || !(value >= 0 && value < 1e20))
    return false;
  size_t old_size = node->last - node->first + 1;
  bool had_point = memchr(formula->input + node->first, '.', old_size);
  char text[DIGIT_LIMIT + DECIMALS_LIMIT + 4];
  size_t size = (size_t)snprintf(text, sizeof text, "%.*f",
                                 MAX(decimals_of(value, node->width), had_point), value);
  candidate_set(candidate, formula->input, formula->input_size);
  candidate_replace(candidate, node->first, old_size, text, size);
  *change = (Change){node->first, node->first + (uint32_t)size, true};
  return true;
}

/* A number just beyond a boundary has one decimal more, so that it stays within a narrow range. */
static double nearest_real(const Node *other, unsigned relations, unsigned above) {
  double boundary = node_to_double(other->value, other->width);
  double step = pow(10, -1 - decimals_of(boundary, other->width));
  if (relations & (RELATION_GREATER | RELATION_LESS))
    return relations & above ? boundary + step : boundary - step;
  return boundary;
}

bool digits_respell(Bytes *candidate, const Formula *formula, Goal goal, uint32_t turn,
                    Change *change) {
  const Node *node = &formula->nodes[goal.node];
  if (goal.negated || goal.value_count != 1)
    return false;
  if (!node_is_comparison(node->op))
    return grant(candidate, formula, (Demand){node, *goal.values}, turn, change);
  const Node *a = &formula->nodes[node->a], *b = &formula->nodes[node->b];
  unsigned relations = *goal.values ? node->detail : ~(unsigned)node->detail;
  if (node->op == NODE_FCMP)
    return grant_real(candidate, formula, a, nearest_real(b, relations, RELATION_GREATER), turn,
                      change) ||
           grant_real(candidate, formula, b, nearest_real(a, relations, RELATION_LESS), turn,
                      change);
  return grant(candidate, formula, (Demand){a, nearest(b, relations, RELATION_GREATER)}, turn,
               change) ||
         grant(candidate, formula, (Demand){b, nearest(a, relations, RELATION_LESS)}, turn, change);
}
