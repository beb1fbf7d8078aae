/* Reads from traces what makes a branch hard. */
#pragma once

#include "blockers/attack/attack.h"
#include "run/trace.h"
#include "solver/smt.h"

/* Traces the inputs that came closest to the side, and notes in `attack` what they show. */
bool evidence_gather(const Coverage *coverage, Executor *tracer, Smt *smt, uint32_t side,
                     Attack *attack, Error *error);
