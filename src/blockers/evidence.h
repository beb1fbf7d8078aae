/* Reads from a trace what makes a branch hard. */
#pragma once

#include "blockers/attack.h"
#include "run/trace.h"

/* Adds to what the attack's traces have shown. The trace must have watched the side's site. */
void evidence_gather(const Trace *trace, const Sites *sites, uint32_t side, Attack *attack);
