/* Asks Z3 whether a traced run could have taken a side of one of its branches, given the tests that
 * the same call of the function had made of the same bytes. Tests in other functions are left out:
 * a lexer fixes every byte that a parser then tests, and yet another token would do. */
#pragma once

#include "coverage/coverage.h"
#include "run/trace.h"
#include "solver/smt.h"

/* True only if no bytes do. Then `*test`, unless that is NULL, gets the earliest side that it takes
 * to rule them out, or SITES_NONE if the way that the value is computed is enough. */
bool contradiction_find(const Coverage *coverage, Smt *smt, const Trace *trace, const Event *visit,
                        uint32_t side, uint32_t *test);
