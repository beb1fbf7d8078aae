/* Changed copies of an input that may go another way shortly before some event of its trace. */
#pragma once

#include "corpus/input_list.h"
#include "run/trace.h"
#include "solver/solver.h"

/* Turns the last few decisions before that event, the latest first. */
InputList variations_before(const Trace *trace, const Sites *sites, size_t event, Solver *solver);
