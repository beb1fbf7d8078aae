/* Counts the values of its variables on which a condition is true.
 *
 * Only variables that occur in the condition count. Small domains are enumerated, comparisons with
 * a constant have closed forms, and the rest goes to binary decision diagrams. Answers are kept by
 * the condition's shape, whatever its pool or its variables' numbers. Budgets count steps, so equal
 * questions get equal answers. A Counter belongs to one thread. */
#pragma once

#include "expr/formula.h"

#include <gmp.h>

/* What one variable can hold, where that is less than its full width. */
typedef struct {
  NodeId variable;
  /* With value_count > 0, these values (repeats count once)... */
  const uint64_t *values;
  uint32_t value_count;
  /* ...or else, with bits > 0, the 2^bits values from 0 up, or around 0 if `is_signed`. */
  unsigned bits;
  bool is_signed;
} Domain;

typedef struct {
  mpz_t models, total;          /* the condition holds on `models` of `total` assignments */
  double log2_true, log2_false; /* of each side's share; -INFINITY if it has no model */
  /* A budget ran out, so `models` comes from sampling. It is then neither 0 nor `total`. */
  bool is_estimate;
} Share;

typedef struct Counter Counter;

Counter *counter_new(void);
void counter_free(Counter *counter);

/* From now on, estimates roughly what it cannot count at once. */
void counter_hurry(Counter *counter);

/* `condition` has one bit. A variable with no entry in `domains` has its full width, and entries
 * for other variables are ignored. The result belongs to the counter, and lasts as long as it. */
const Share *counter_count(Counter *counter, const Formula *formula, NodeId condition,
                           const Domain *domains, size_t domain_count);
