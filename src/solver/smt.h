/* Z3, on the nodes of a cone, as pure bit-vectors.
 *
 * Floating-point comparisons are translated exactly. Floating-point arithmetic would cost Z3
 * seconds, so its results are left free: "no" is then still certain, but the caller must evaluate
 * a model before trusting it. */
#pragma once

#include "expr/cone.h"
#include "solver/prove.h"
#include "solver/solver.h"

typedef struct Smt Smt;

/* Z3 itself starts with the first question. */
Smt *smt_new(void);
void smt_free(Smt *smt);

void smt_limit_time(Smt *smt, unsigned milliseconds);

/* Starts a question about `cone`, which must not grow until smt_check has returned. */
void smt_begin(Smt *smt, const Cone *cone);

void smt_require(Smt *smt, Goal goal);
void smt_require_among(Smt *smt, NodeId byte, ByteSet values);
void smt_require_at_most(Smt *smt, NodeId node, uint64_t limit);

/* `effort` is in Z3's own deterministic units, of which it spends some 3,500 a millisecond. */
Satisfiable smt_check(Smt *smt, unsigned effort);

/* After a yes: the model's value for a variable, or false if any will do. */
bool smt_value(Smt *smt, NodeId variable, uint64_t *value);

/* Whether a requirement so far mentions the node. */
bool smt_mentions(const Smt *smt, NodeId node);

uint64_t smt_calls(const Smt *smt);

/* Work so far, in the units of SolverStatistics. */
uint64_t smt_steps(const Smt *smt);
