/* Arithmetic on numbers that are kept as their logarithms, with -INFINITY for 0. */
#pragma once

#include <math.h>

/* log2(2^a + 2^b) */
static inline double log2_sum(double a, double b) {
  double high = fmax(a, b), low = fmin(a, b);
  return isinf(low) ? high : high + log1p(exp2(low - high)) / M_LN2;
}
