/* Inverts the functions of abi/node_functions.h. Where many arguments would do, it takes the one
 * nearest to zero. */
#include "solver/invert.h"

#include "abi/node_apply.h"

static bool invert_high_product(Inverter *inverter, Target target, NodeId factor, Node other) {
  if (!other.value || !invert_can_move(inverter, factor))
    return false;
  unsigned __int128 least = (unsigned __int128)target.value << other.width;
  least = (least + other.value - 1) / other.value;
  return least <= node_mask(other.width) &&
         invert_target(inverter, invert_exactly(target, factor, (uint64_t)least, target.lean));
}

/* The fewest changes that give a word so many set bits. */
static uint64_t with_set_bits(uint64_t word, uint64_t count) {
  while ((uint64_t)__builtin_popcountll(word) > count)
    word &= word - 1;
  while ((uint64_t)__builtin_popcountll(word) < count)
    word |= word + 1;
  return word;
}

static bool invert_count(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  uint64_t count = target.value, width = node->width;
  if (count > width)
    return false;
  if (node->detail == FUNCTION_SET_BITS)
    return invert_target(
        inverter, invert_exactly(target, node->a, with_set_bits(operation->a.value, count), 0));
  if (count == width)
    return invert_target(inverter, invert_exactly(target, node->a, 0, 0));
  bool is_leading = node->detail == FUNCTION_LEADING_ZEROS;
  uint64_t one = UINT64_C(1) << (is_leading ? width - 1 - count : count);
  return invert_target(inverter,
                       invert_partly(target, node->a, is_leading ? ~(one - 1) : 2 * one - 1, one));
}

/* The first argument that gives `result`, with the second staying `b`. */
static double first_argument(unsigned function, double result, double b) {
  /* clang-format off */
  switch (function) {
  case FUNCTION_sqrt: return result * result;
  case FUNCTION_cbrt: return result * result * result;
  case FUNCTION_exp: return log(result);
  case FUNCTION_exp2: return log2(result);
  case FUNCTION_log: return exp(result);
  case FUNCTION_log2: return exp2(result);
  case FUNCTION_log10: return pow(10, result);
  case FUNCTION_sin: return asin(result);
  case FUNCTION_cos: return acos(result);
  case FUNCTION_tan: return atan(result);
  case FUNCTION_asin: return sin(result);
  case FUNCTION_acos: return cos(result);
  case FUNCTION_atan: return tan(result);
  case FUNCTION_tanh: return atanh(result);
  case FUNCTION_pow: return copysign(pow(fabs(result), 1 / b), result);
  case FUNCTION_hypot: return sqrt(result * result - b * b);
  case FUNCTION_atan2: return b * tan(result);
  default: return result;
  }
  /* clang-format on */
}

/* Likewise the second; NAN if it does not help. */
static double second_argument(unsigned function, double result, double a) {
  return function == FUNCTION_pow     ? log(result) / log(a)
         : function == FUNCTION_hypot ? sqrt(result * result - a * a)
         : function == FUNCTION_atan2 ? a / tan(result)
                                      : NAN;
}

static bool invert_real(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  unsigned width = node->width;
  double result = node_to_double(target.value, width);
  /* A comparison asks for the number next to its boundary, which no rounding gives. */
  if (node->detail >= FUNCTION_floor && node->detail <= FUNCTION_rint)
    result = result > node_to_double(node->value, width) ? ceil(result) : floor(result);
  double a = first_argument(node->detail, result, node_to_double(operation->b.value, width));
  double b = second_argument(node->detail, result, node_to_double(operation->a.value, width));
  return (!isnan(a) && invert_float_near(inverter, target, node->a, width, a)) ||
         (!isnan(b) && invert_float_near(inverter, target, node->b, width, b));
}

bool invert_function(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  if (node->detail >= FUNCTION_FIRST_REAL)
    return invert_real(inverter, target, operation);
  if (node->detail != FUNCTION_HIGH_PRODUCT)
    return invert_count(inverter, target, operation);
  return invert_high_product(inverter, target, node->a, operation->b) ||
         invert_high_product(inverter, target, node->b, operation->a);
}
