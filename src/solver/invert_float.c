/* Inverts floating-point operators as if they were exact, and makes up for rounding by trying the
 * neighbours of each result too. */
#include "solver/invert.h"

#include "abi/node_apply.h"

#include <math.h>

/* The next number of `width` bits from `value` towards `direction`. */
static double next_towards(double value, double direction, unsigned width) {
  return width == 32 ? nextafterf((float)value, (float)direction) : nextafter(value, direction);
}

static Target for_number(Target parent, NodeId operand, unsigned width, double value) {
  return invert_exactly(parent, operand, node_from_double(value, width), 0);
}

bool invert_float_near(Inverter *inverter, Target target, NodeId operand, unsigned width,
                       double value) {
  if (!invert_can_move(inverter, operand))
    return false;
  double candidates[] = {value, next_towards(value, INFINITY, width),
                         next_towards(value, -INFINITY, width)};
  for (size_t i = 0; i < (isfinite(value) ? COUNT_OF(candidates) : 1); i++)
    if (invert_target(inverter, for_number(target, operand, width, candidates[i])))
      return true;
  return false;
}

static bool move_integer(Inverter *inverter, Target target, const Operation *operation,
                         double value) {
  bool is_signed = operation->node.op == NODE_SIGNED_TO_FLOAT;
  double limit = ldexp(1, operation->a.width - is_signed);
  if (!(value >= (is_signed ? -limit : 0) && value < limit))
    return false;
  uint64_t integer = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
  return invert_target(inverter, invert_exactly(target, operation->node.a, integer, 0));
}

static bool invert_truncation(Inverter *inverter, Target target, const Operation *operation) {
  NodeId operand = operation->node.a;
  double value = (double)node_signed(target.value, operation->node.width);
  /* Halfway to the next integer survives rounding in the arithmetic below. */
  double candidates[] = {value, value + copysign(0.5, value), (double)target.value};
  for (size_t i = 0; i < (value < 0 ? 3 : 2); i++)
    if (invert_target(inverter, for_number(target, operand, operation->a.width, candidates[i])))
      return true;
  return false;
}

static bool move_operand(Inverter *inverter, Target target, const Operation *operation, bool b) {
  const Node *node = &operation->node;
  double result = node_to_double(target.value, node->width);
  double other = node_to_double(b ? operation->a.value : operation->b.value, node->width);
  double value = node->op == NODE_FADD   ? result - other
                 : node->op == NODE_FSUB ? (b ? other - result : result + other)
                 : node->op == NODE_FMUL ? result / other
                                         : (b ? other / result : result * other);
  return invert_float_near(inverter, target, b ? node->b : node->a, node->width, value);
}

bool invert_float(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  if (node->op == NODE_FLOAT_TO_INTEGER)
    return invert_truncation(inverter, target, operation);
  double result = node_to_double(target.value, node->width);
  if (node->op == NODE_FLOAT_RESIZE)
    return invert_float_near(inverter, target, node->a, operation->a.width, result);
  if (node_arity(node->op) == 1)
    return move_integer(inverter, target, operation, floor(result)) ||
           (floor(result) != result && move_integer(inverter, target, operation, ceil(result)));
  bool b_first = invert_prefers_b(operation);
  return move_operand(inverter, target, operation, b_first) ||
         move_operand(inverter, target, operation, !b_first);
}

bool invert_float_comparison(Inverter *inverter, Target target, NodeId moving, unsigned relations,
                             Node other) {
  unsigned width = other.width;
  double boundary = node_to_double(other.value, width);
  if (relations & RELATION_EQUAL &&
      invert_guess(inverter, for_number(target, moving, width, boundary)))
    return true;
  for (int sign = 1; sign >= -1; sign -= 2) {
    if (!(relations & (sign > 0 ? RELATION_GREATER : RELATION_LESS)))
      continue;
    /* Ever further from the boundary, since a small step may be lost in a sum. */
    double scale = sign * MAX(fabs(boundary), 1.0);
    double candidates[] = {next_towards(boundary, sign * (double)INFINITY, width),
                           boundary + scale / 65536, boundary + scale / 256, boundary + scale, 0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
      if (sign * candidates[i] > sign * boundary &&
          invert_guess(inverter, for_number(target, moving, width, candidates[i])))
        return true;
  }
  return relations & RELATION_UNORDERED &&
         invert_target(inverter, for_number(target, moving, width, NAN));
}
