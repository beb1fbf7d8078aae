#include "solver/digits.h"

#include <ctype.h>

enum { DIGIT_LIMIT = 20 };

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

bool digits_respell(Bytes *candidate, const Formula *formula, Goal goal, uint32_t turn,
                    Change *change) {
  const Node *node = &formula->nodes[goal.node];
  if (goal.negated || goal.value_count != 1)
    return false;
  if (node->op != NODE_UCMP && node->op != NODE_SCMP)
    return grant(candidate, formula, (Demand){node, *goal.values}, turn, change);
  const Node *a = &formula->nodes[node->a], *b = &formula->nodes[node->b];
  unsigned relations = *goal.values ? node->detail : ~(unsigned)node->detail;
  return grant(candidate, formula, (Demand){a, nearest(b, relations, RELATION_GREATER)}, turn,
               change) ||
         grant(candidate, formula, (Demand){b, nearest(a, relations, RELATION_LESS)}, turn, change);
}
