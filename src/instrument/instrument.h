/* Adds byway's observers to a program's normalised bitcode. The result needs the matching runtime
 * library, which supplies `main`. */
#pragma once

#include "sites/sites.h"

/* Counts each outcome, by calling context. */
bool instrument_probe(LLVMModuleRef module, const Sites *sites, Error *error);

/* Builds an expression for each value that depends on the input, and records branches on them. */
bool instrument_trace(LLVMModuleRef module, const Sites *sites, Error *error);

/* Whether the probe can be made to take one side of the site always. */
bool instrument_can_bypass(const Site *site);
