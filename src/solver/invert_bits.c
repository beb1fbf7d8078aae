/* Inverts the operators that move or combine bits. A target's mask says which bits matter, so the
 * others, such as the neighbours of a bit-field, keep their values. */
#include "solver/invert.h"

#include "abi/node_apply.h"

/* The bits of an operand that may change. */
static uint64_t flexible_bits(Inverter *inverter, NodeId id) {
  Bounds bounds = problem_facts(inverter->problem, id).bounds;
  return invert_can_move(inverter, id) ? bounds.possible & ~bounds.ones : 0;
}

/* One operand flips the `needed` bits that it can, and the other flips the rest. */
static bool divide_bits(Inverter *inverter, Target target, const Operation *operation, NodeOp op,
                        bool b_leads) {
  const Node *node = &operation->node;
  NodeId leader = b_leads ? node->b : node->a, follower = b_leads ? node->a : node->b;
  uint64_t leader_value = b_leads ? operation->b.value : operation->a.value;
  uint64_t follower_value = b_leads ? operation->a.value : operation->b.value;
  uint64_t needed = (target.value ^ node->value) & target.mask;
  uint64_t leader_flips = needed & flexible_bits(inverter, leader);
  uint64_t follower_flips = needed & ~leader_flips, leader_mask = target.mask;
  uint64_t follower_mask = target.mask;
  if (op != NODE_XOR) {
    /* For a 1 from AND, or a 0 from OR, each operand must have it. Otherwise one is enough. */
    uint64_t unanimous = target.mask & (op == NODE_AND ? target.value : ~target.value);
    leader_flips = (leader_flips & ~unanimous) | ((leader_value ^ target.value) & unanimous);
    follower_flips = (follower_flips & ~unanimous) | ((follower_value ^ target.value) & unanimous);
    follower_mask &= unanimous | ~(follower_value ^ follower_flips ^ target.value);
    leader_mask &= unanimous | ~follower_mask | leader_flips;
  }
  return invert_both(
      inverter, invert_partly(target, leader, leader_mask, leader_value ^ leader_flips),
      invert_partly(target, follower, follower_mask, follower_value ^ follower_flips));
}

/* Whether a node is a negated bit, and so all zeros or all ones, as in the zigzag code of a sign.
 */
static bool is_negated_bit(Inverter *inverter, const Node *node) {
  return node->op == NODE_SUB && !problem_facts(inverter->problem, node->a).bounds.high &&
         problem_facts(inverter->problem, node->b).bounds.high == 1;
}

static bool invert_zigzag(Inverter *inverter, Target target, NodeId sign, NodeId magnitude) {
  for (int is_negative = 0; is_negative < 2; is_negative++) {
    uint64_t mask = is_negative ? UINT64_MAX : 0;
    if (invert_both(inverter, invert_exactly(target, sign, mask, 0),
                    invert_partly(target, magnitude, target.mask, target.value ^ mask)))
      return true;
  }
  return false;
}

bool invert_bitwise(Inverter *inverter, Target target, const Operation *operation, NodeOp op) {
  const Node *node = &operation->node;
  if (op == NODE_XOR && is_negated_bit(inverter, &operation->b))
    return invert_zigzag(inverter, target, node->b, node->a);
  if (op == NODE_XOR && is_negated_bit(inverter, &operation->a))
    return invert_zigzag(inverter, target, node->a, node->b);
  uint64_t needed = (target.value ^ node->value) & target.mask;
  if (op != NODE_XOR)
    needed &= op == NODE_AND ? ~target.value : target.value;
  bool has_choice = needed & flexible_bits(inverter, node->a) & flexible_bits(inverter, node->b);
  bool b_leads = invert_prefers_b(operation);
  return divide_bits(inverter, target, operation, op, b_leads) ||
         (has_choice && divide_bits(inverter, target, operation, op, !b_leads));
}

/* Where bits of the result are copies of the operand's sign, a demand on them is one on the sign.
 * Returns false if they are asked to differ. */
static bool demand_sign(Target result, uint64_t copies, uint64_t sign, Target *operand) {
  uint64_t mask = result.mask & copies, value = result.value & mask;
  if (mask) {
    operand->mask |= sign;
    operand->value = value ? operand->value | sign : operand->value & ~sign;
  }
  return value == 0 || value == mask;
}

static bool invert_extension(Inverter *inverter, Target target, const Operation *operation) {
  uint64_t sign = UINT64_C(1) << (operation->a.width - 1);
  Target operand = target;
  operand.node = operation->node.a;
  if (operation->node.op == NODE_SEXT && !demand_sign(target, ~(sign - 1), sign, &operand)) {
    if (!target.lean)
      return false;
    operand.value = target.lean > 0 ? sign : sign - 1;
  }
  return invert_target(inverter, operand);
}

static bool shift_operand(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  unsigned width = node->width;
  if (operation->b.value >= width && node->op != NODE_ASHR)
    return false;
  unsigned amount = MIN(operation->b.value, width - 1);
  if (node->op == NODE_SHL) {
    Target operand = invert_partly(target, node->a, target.mask >> amount, target.value >> amount);
    if (target.lean && problem_facts(inverter->problem, node->a).bounds.high <= operand.mask)
      operand = invert_exactly(target, node->a, operand.value, target.lean);
    return invert_target(inverter, operand);
  }
  Target operand = invert_partly(target, node->a, target.mask << amount, target.value << amount);
  uint64_t sign = UINT64_C(1) << (width - 1);
  if (node->op == NODE_ASHR && !demand_sign(target, ~((sign >> amount) - 1), sign, &operand))
    return false;
  return invert_target(inverter, operand);
}

static bool shift_amount(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  if (!invert_can_move(inverter, node->b))
    return false;
  uint64_t best = 0, least = UINT64_MAX;
  for (uint64_t amount = 0; amount <= node->width; amount++) {
    uint64_t result = node_apply(node, NULL, node->width, operation->a.value, amount);
    uint64_t distance = invert_distance(target, result);
    if (distance < least) {
      least = distance;
      best = amount;
    }
  }
  return least != UINT64_MAX && invert_target(inverter, invert_exactly(target, node->b, best, 0));
}

bool invert_bits(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  unsigned low_width = operation->b.width;
  switch (node->op) {
  case NODE_EXTRACT:
    return invert_target(inverter, invert_partly(target, node->a, target.mask << node->detail,
                                                 target.value << node->detail));
  case NODE_ZEXT:
  case NODE_SEXT:
    return invert_extension(inverter, target, operation);
  case NODE_BSWAP:
    return invert_target(inverter,
                         invert_partly(target, node->a,
                                       node_apply(node, NULL, node->width, target.mask, 0),
                                       node_apply(node, NULL, node->width, target.value, 0)));
  case NODE_CONCAT:
    return invert_both(
        inverter,
        invert_partly(target, node->a, target.mask >> low_width, target.value >> low_width),
        invert_partly(target, node->b, target.mask, target.value));
  case NODE_SHL:
  case NODE_LSHR:
  case NODE_ASHR:
    return shift_operand(inverter, target, operation) || shift_amount(inverter, target, operation);
  default:
    return invert_bitwise(inverter, target, operation, node->op);
  }
}
