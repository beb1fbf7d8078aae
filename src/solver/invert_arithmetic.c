/* Inverts integer arithmetic. Answers that need no overflow come first: programs check for it. */
#include "solver/invert.h"

/* Two's complement arithmetic does not carry downwards, so bits above the mask stay free. */
static Target for_low_bits(Target target, NodeId operand, uint64_t value, int lean) {
  return (Target){operand, lean,        bits_up_to_highest(target.mask),
                  value,   target.rest, target.is_loose};
}

static bool move_summand(Inverter *inverter, Target target, const Operation *operation, bool b) {
  const Node *node = &operation->node;
  uint64_t change = target.value - node->value;
  if (!invert_can_move(inverter, b ? node->b : node->a))
    return false;
  if (!b && !target.lean && target.mask != node_mask(node->width) &&
      problem_facts(inverter->problem, target.node).bounds.high <= UINT8_MAX &&
      invert_target(inverter, invert_loosely(target, node->a, operation->a.value + change)))
    return true;
  if (!b)
    return invert_target(inverter,
                         for_low_bits(target, node->a, operation->a.value + change, target.lean));
  int sign = node->op == NODE_SUB ? -1 : 1;
  return invert_target(inverter, for_low_bits(target, node->b, operation->b.value + sign * change,
                                              sign * target.lean));
}

/* Changes both summands. Trying each value of a small one is what spells out a number's digits. */
static bool split_sum(Inverter *inverter, Target target, NodeId small, NodeId large) {
  if (!invert_can_move(inverter, small) || !invert_can_move(inverter, large))
    return false;
  Bounds own = problem_facts(inverter->problem, small).bounds;
  Bounds other = problem_facts(inverter->problem, large).bounds;
  uint64_t sum = target.value;
  if (sum < other.low)
    return false;
  uint64_t low = MAX(own.low, sum - MIN(sum, other.high)), high = MIN(own.high, sum - other.low);
  if (low > high)
    return false;
  uint64_t span = high - low, tries = span < 256 ? span + 1 : 1;
  for (uint64_t i = 0; i < tries && inverter->fuel > 0; i++) {
    uint64_t part = low + (tries > 1 ? (span / 2 + i) % tries : span / 2);
    if (bounds_admit(other, UINT64_MAX, sum - part) &&
        invert_both(inverter, invert_exactly(target, small, part, 0),
                    invert_exactly(target, large, sum - part, target.lean)))
      return true;
  }
  return false;
}

static bool invert_sum(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  bool b_first = invert_prefers_b(operation);
  if (node->op == NODE_SUB)
    return move_summand(inverter, target, operation, b_first) ||
           move_summand(inverter, target, operation, !b_first);
  Problem *problem = inverter->problem;
  if (!(problem_facts(problem, node->a).bounds.possible &
        problem_facts(problem, node->b).bounds.possible))
    return invert_bitwise(inverter, target, operation, NODE_OR);

  bool sides[] = {b_first, !b_first}, overflows[2];
  for (int i = 0; i < 2; i++) {
    overflows[i] = (sides[i] ? operation->a.value : operation->b.value) > target.value;
    if (!overflows[i] && move_summand(inverter, target, operation, sides[i]))
      return true;
  }
  if (split_sum(inverter, target, b_first ? node->b : node->a, b_first ? node->a : node->b))
    return true;
  for (int i = 0; i < 2; i++)
    if (overflows[i] && move_summand(inverter, target, operation, sides[i]))
      return true;
  return false;
}

/* Newton's iteration, which doubles the number of right bits each time. */
static uint64_t inverse_of_odd(uint64_t odd) {
  uint64_t inverse = odd;
  for (int i = 0; i < 5; i++)
    inverse *= 2 - odd * inverse;
  return inverse;
}

static bool move_factor(Inverter *inverter, Target target, NodeId factor, Node other) {
  if (!other.value || !invert_can_move(inverter, factor))
    return false;
  __int128 product = node_signed(target.value, other.width);
  __int128 divisor = node_signed(other.value, other.width);
  if (target.lean) {
    int lean = divisor < 0 ? -target.lean : target.lean;
    __int128 quotient = product / divisor;
    if ((product - quotient * divisor) * target.lean > 0)
      quotient += lean;
    if (invert_target(inverter, invert_exactly(target, factor, quotient, lean)))
      return true;
  } else if (other.value % 2 == 0 && product % divisor == 0 &&
             invert_target(inverter, invert_exactly(target, factor, product / divisor, 0))) {
    return true;
  }
  unsigned twos = __builtin_ctzll(other.value);
  uint64_t value = (target.value >> twos) * inverse_of_odd(other.value >> twos);
  return !(target.value & target.mask & node_mask(twos)) &&
         invert_target(inverter, invert_partly(target, factor,
                                               bits_up_to_highest(target.mask) >> twos, value));
}

static bool invert_product(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  bool b_first = invert_prefers_b(operation);
  NodeId first = b_first ? node->b : node->a, second = b_first ? node->a : node->b;
  return move_factor(inverter, target, first, b_first ? operation->a : operation->b) ||
         move_factor(inverter, target, second, b_first ? operation->b : operation->a) ||
         (invert_can_move(inverter, first) && invert_can_move(inverter, second) &&
          invert_both(inverter, invert_exactly(target, first, 1, 0),
                      invert_exactly(target, second, target.value, target.lean)));
}

static bool invert_division(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  bool is_signed = node->op == NODE_SDIV || node->op == NODE_SREM;
  __int128 a = operation->a.value, b = operation->b.value, result = target.value;
  if (is_signed) {
    a = node_signed(a, node->width);
    b = node_signed(b, node->width);
    result = node_signed(result, node->width);
  }
  uint64_t dividends[3], divisor;
  if (node->op == NODE_UDIV || node->op == NODE_SDIV) {
    dividends[0] = (uint64_t)result * (uint64_t)b;
    dividends[1] = dividends[0] + (uint64_t)(b ? a % b : 0);
    dividends[2] = dividends[0] + (uint64_t)(b - 1);
    divisor = result ? a / result : a + 1;
  } else {
    dividends[0] = a - (b ? a % b : a) + result;
    dividends[1] = dividends[0] - (uint64_t)b;
    dividends[2] = result;
    divisor = a == result ? a + 1 : a - result;
  }
  for (int i = 0; i < 3; i++)
    if (dividends[i] != operation->a.value && (i == 0 || dividends[i] != dividends[i - 1]) &&
        invert_target(inverter, invert_exactly(target, node->a, dividends[i], 0)))
      return true;
  return invert_can_move(inverter, node->b) &&
         invert_target(inverter, invert_exactly(target, node->b, divisor, 0));
}

bool invert_arithmetic(Inverter *inverter, Target target, const Operation *operation) {
  switch (operation->node.op) {
  case NODE_ADD:
  case NODE_SUB:
    return invert_sum(inverter, target, operation);
  case NODE_MUL:
    return invert_product(inverter, target, operation);
  default:
    return invert_division(inverter, target, operation);
  }
}
