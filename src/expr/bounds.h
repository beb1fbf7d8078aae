/* What is sure about a value whatever its variables hold: an unsigned range, and some of its bits.
 * Bounds may be wider than the truth, but never leave out a value that can occur. */
#pragma once

#include "abi/node.h"

typedef struct {
  uint64_t low, high;
  uint64_t ones;     /* bits that are always set */
  uint64_t possible; /* bits that may be set */
} Bounds;

/* All bits up to the highest one of `value`. */
static inline uint64_t bits_up_to_highest(uint64_t value) {
  return value ? UINT64_MAX >> __builtin_clzll(value) : 0;
}

Bounds bounds_of_range(uint64_t low, uint64_t high);

/* Of a node that is no leaf, given those of its operands. `width` is operand a's. */
Bounds bounds_apply(const Node *node, unsigned width, Bounds a, Bounds b);

/* False only if no value within the bounds has the bits of `value` under `mask`. */
static inline bool bounds_admit(Bounds bounds, uint64_t mask, uint64_t value) {
  value &= mask;
  return !(value & ~bounds.possible) && !(bounds.ones & mask & ~value) && value <= bounds.high &&
         (value | (bounds.possible & ~mask)) >= bounds.low;
}

/* The nearest value from `value` upwards, or downwards, whose bits the bounds admit. Past one end
 * of the range, the search goes on from the other. */
uint64_t bounds_round(Bounds bounds, uint64_t value, bool upwards);
