/* The ways to solve a Problem. Each starts from an empty trial. On success it leaves one that has
 * been evaluated to meet the goal and keep the links; on failure it leaves none. */
#pragma once

#include "solver/problem.h"
#include "solver/smt.h"

/* Works back from the goal to its variables. */
bool invert_solve(Problem *problem);

/* Completes a trial that meets the goal: mends the links that it breaks, with variables that the
 * goal does not use. On failure the trial is as it was. */
bool invert_repair(Problem *problem);

/* Tries `values`, the preferred first, for one NODE_BYTE. */
bool enumerate_byte(Problem *problem, NodeId byte, ByteSet values);

/* Tries every value of each of a few bytes of the goal. */
bool enumerate_solve(Problem *problem);

/* Asks Z3. SATISFIABLE_YES is success. */
Satisfiable exact_solve(Problem *problem, Smt *smt);
