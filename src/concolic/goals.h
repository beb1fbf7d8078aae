/* The branches of a trace as questions for the solver. Sides count from 0 within their site. */
#pragma once

#include "run/trace.h"
#include "solver/solver.h"

/* That an EVENT_BRANCH takes `side`. */
Goal goal_of_branch(const Sites *sites, const Event *event, uint32_t side);

/* Adds an EVENT_BRANCH, as the trace took it, to the solver's path constraint. */
void goal_assume_taken(Solver *solver, const Trace *trace, const Sites *sites, const Event *event);
