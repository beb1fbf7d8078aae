/* Operators as circuits over BuDDy's binary decision diagrams, one diagram for each bit. Nothing
 * is reference-counted: see diagram.c. */
#pragma once

#include "abi/node.h"

#include <bdd.h>

/* The least significant bit first. Bits past the value's width are false, as in a zeroed Word. */
typedef struct {
  BDD bits[64];
} Word;

enum { BIT_FALSE = 0, BIT_TRUE = 1 }; /* BuDDy's two terminals */

Word circuit_constant(uint64_t value);
BDD circuit_equal(const Word *a, const Word *b, unsigned width);

/* For any node but a leaf or floating-point arithmetic. `width` is operand a's. */
Word circuit_apply(const Node *node, const NodeTable *tables, unsigned width, const Word *a,
                   const Word *b);
