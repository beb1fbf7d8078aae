/* Adds byway's observers to a program's normalised bitcode. The result needs the matching runtime
 * library, which supplies `main`. */
#pragma once

#include "sites/sites.h"

/* Counts each outcome, by calling context. */
bool instrument_probe(LLVMModuleRef module, const Sites *sites, Error *error);

/* Builds an expression for each value that depends on the input, and records branches on them. */
bool instrument_trace(LLVMModuleRef module, const Sites *sites, Error *error);

/* Holds each access against the bounds of its object, and each divisor against zero. */
bool instrument_checks(LLVMModuleRef module, const Sites *sites, Error *error);

/* Both of these at once, so that offsets, sizes and divisors have their expressions. */
bool instrument_trace_and_checks(LLVMModuleRef module, const Sites *sites, Error *error);

/* Whether the probe can be made to take one side of the site always. */
bool instrument_can_bypass(const Site *site);
