/* Truth tables of conditions on one byte, which are over nine in ten of a parser's conditions. */
#pragma once

#include "base/map.h"
#include "expr/cone.h"
#include "solver/solver.h"

/* Remembers tables across formulas by a 64-bit hash of their shape. A zeroed one is empty. */
typedef struct {
  Cone cone;
  Map by_shape;
  Vec(ByteSet) tables;
} TruthTables;

enum { TRUTH_NODE_LIMIT = 512 }; /* a miss costs 256 evaluations: 0.4 ms at this size */

void truth_free(TruthTables *truth);
void truth_attach(TruthTables *truth, const Formula *formula);

/* For a goal whose node is of one byte (node_is_of_one_byte): the values of that byte that meet it.
 * Returns false if the expression is too large to tabulate. */
bool truth_tabulate(TruthTables *truth, Goal goal, ByteSet *values);

/* A member of a set that is not empty: a letter, or else a digit, or else a printable character,
 * since those carry a parser furthest. `salt` chooses among equals. */
uint8_t truth_choose(ByteSet values, uint64_t salt);
