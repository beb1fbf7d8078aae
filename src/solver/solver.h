/* Finds changes to a traced input that make a condition hold.
 *
 * The caller walks a trace in order. At each branch it may ask for the other side, and then assumes
 * the side that was taken. Cheap layers answer first: sets of values for conditions on one byte,
 * inversion, trying every value of one byte, and last Z3. All budgets count steps, so equal
 * questions get equal answers. A Solver belongs to one thread. */
#pragma once

#include "base/vec.h"
#include "expr/byte_set.h"
#include "expr/formula.h"

/* Holds when the node's value is one of `values` or, if `negated`, none of them. */
typedef struct {
  NodeId node;
  const uint64_t *values; /* must outlive the formula's use */
  uint32_t value_count;
  bool negated;
} Goal;

static inline bool goal_accepts(Goal goal, uint64_t value) {
  for (uint32_t i = 0; i < goal.value_count; i++)
    if (goal.values[i] == value)
      return !goal.negated;
  return goal.negated;
}

/* A new value for a variable: a leaf other than a constant. */
typedef struct {
  NodeId variable;
  uint64_t value;
} Assignment;

typedef enum { LAYER_BYTE_SET, LAYER_INVERSION, LAYER_ENUMERATION, LAYER_Z3, LAYER_COUNT } Layer;

typedef struct {
  Vec(Assignment) changes; /* only variables whose value differs from the trace's */
  bool keeps_prefix;       /* every assumption still holds, not just the goal */
  Layer layer;
} Answer;

typedef struct {
  uint64_t queries, answers[LAYER_COUNT];
  uint64_t z3_calls;
  uint64_t steps; /* work done, Z3's included, in units of very roughly 10 ns */
} SolverStatistics;

typedef struct Solver Solver;

/* No NODE_LENGTH is ever set above `max_length`. */
Solver *solver_new(uint32_t max_length, uint64_t seed);
void solver_free(Solver *solver);

/* Changes `max_length`, and returns what it was. */
uint32_t solver_limit_length(Solver *solver, uint32_t max_length);

/* Z3 does not count all its work, and once in a while takes seconds. This stops it by the clock, so
 * that answers may then differ from run to run. */
void solver_limit_time(Solver *solver, unsigned milliseconds);

/* Forgets all assumptions and turns to `formula`, which must stay as it is until the next call. */
void solver_begin(Solver *solver, const Formula *formula);

/* Adds a condition that is true of the traced input, and that answers should keep true. */
void solver_assume(Solver *solver, Goal goal);

/* Looks for changes that make `goal` hold, and returns whether it found any. If it cannot keep the
 * assumptions too, it answers for the goal alone. `answer` is overwritten; its memory is reused. */
bool solver_find(Solver *solver, Goal goal, bool may_use_z3, Answer *answer);

const SolverStatistics *solver_statistics(const Solver *solver);
