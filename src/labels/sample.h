/* Tries formulas on likely values. Most labels are feasible and unlike their neighbours, and a few
 * dozen trials show both, where the prover would need a question for each pair. */
#pragma once

#include "expr/pool.h"

/* Gives each formula a signature: a hash of the trials on which it and all `conditions` held, or 0
 * if there was none. Formulas that are equivalent under the conditions get equal signatures. */
void sample_sign(const Pool *pool, const Indices *conditions, const Indices *formulas,
                 uint64_t *signatures);
