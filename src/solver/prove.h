/* Decides whether conditions can hold together.
 *
 * Likely values are tried first, then a small decision diagram, then Z3. Budgets count steps, so
 * runs agree. Answers are kept by the conditions' shape, whatever their pool or their variables'
 * numbers. A Prover belongs to one thread. */
#pragma once

#include "expr/formula.h"

/* Yes and no are certain. */
typedef enum { SATISFIABLE_UNKNOWN, SATISFIABLE_YES, SATISFIABLE_NO } Satisfiable;

typedef struct Prover Prover;

Prover *prover_new(void);
void prover_free(Prover *prover);

/* Sets what Z3 may spend on each later question, as for smt_check. With 0 it is not asked. */
void prover_limit(Prover *prover, unsigned effort);

/* Whether some values of the variables make all `conditions`, each of one bit, true. */
Satisfiable prover_check(Prover *prover, const Formula *formula, const NodeId *conditions,
                         size_t count);
