/* The functions that a NODE_FUNCTION can stand for: those of libm that programs test the results
 * of, and a few on integers. One that takes a single argument ignores operand b. */
#pragma once

#include <math.h>
#include <stdint.h>

/* clang-format off */
#define REAL_FUNCTIONS_OF_ONE(X) \
  X(sqrt) X(cbrt) X(exp) X(exp2) X(log) X(log2) X(log10) X(sin) X(cos) X(tan) \
  X(asin) X(acos) X(atan) X(tanh) X(floor) X(ceil) X(round) X(trunc) X(rint)
#define REAL_FUNCTIONS_OF_TWO(X) X(pow) X(hypot) X(atan2) X(fmod)

#define FUNCTION_ID(name) FUNCTION_##name,
typedef enum {
  FUNCTION_HIGH_PRODUCT, /* the half of an unsigned product that NODE_MUL drops */
  FUNCTION_LEADING_ZEROS,
  FUNCTION_TRAILING_ZEROS,
  FUNCTION_SET_BITS,
  REAL_FUNCTIONS_OF_ONE(FUNCTION_ID)
  REAL_FUNCTIONS_OF_TWO(FUNCTION_ID)
  FUNCTION_COUNT,
  FUNCTION_FIRST_REAL = FUNCTION_SET_BITS + 1
} NodeFunction;
#undef FUNCTION_ID
/* clang-format on */

static inline uint64_t node_integer_function(unsigned function, unsigned width, uint64_t a,
                                             uint64_t b) {
  switch (function) {
  case FUNCTION_HIGH_PRODUCT:
    return (uint64_t)((unsigned __int128)a * b >> width);
  case FUNCTION_LEADING_ZEROS:
    return a ? (unsigned)__builtin_clzll(a) - (64 - width) : width;
  case FUNCTION_TRAILING_ZEROS:
    return a ? (unsigned)__builtin_ctzll(a) : width;
  default:
    return (unsigned)__builtin_popcountll(a);
  }
}

/* The two widths may round differently, so each has libm's own function. */
static __attribute__((noinline, unused)) double
node_real_function(unsigned function, unsigned width, double a, double b) {
#define OF_ONE(name)                                                                               \
  case FUNCTION_##name:                                                                            \
    return width == 32 ? name##f((float)a) : name(a);
#define OF_TWO(name)                                                                               \
  case FUNCTION_##name:                                                                            \
    return width == 32 ? name##f((float)a, (float)b) : name(a, b);
  switch (function) {
    REAL_FUNCTIONS_OF_ONE(OF_ONE)
    REAL_FUNCTIONS_OF_TWO(OF_TWO)
  default:
    return 0;
  }
#undef OF_ONE
#undef OF_TWO
}
