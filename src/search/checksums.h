/* Gets candidates past stored checksums.
 *
 * Nearly every change to an input breaks its checksum. So once a site is known to compare a field
 * of the input with a sum over other bytes, the probe takes its passing side regardless, and only
 * the few candidates that show something new are repaired, by tracing them. */
#pragma once

#include "search/internal.h"

/* Looks for such sites in the worker's trace. */
void checksums_learn(Worker *worker);

/* Brings the worker's probe up to date with what is bypassed. */
void checksums_bypass(Worker *worker);

bool checksums_is_bypassed(const Worker *worker, uint32_t site);

/* Notes that a fresh process did not confirm what the probe saw, for which a bypass may be to
 * blame. */
void checksums_doubt(Worker *worker);

/* Traces `input`, storing the right value for each checksum that fails, and tracing it again.
 * Returns false if there is no trace, or no repair. */
bool checksums_trace_repaired(Worker *worker, Bytes *input);

/* The same, for when the trace is not needed. */
bool checksums_repair(Worker *worker, Bytes *input);
