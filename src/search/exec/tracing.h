/* Records the runner's trace, and repairs the checksums that the probe bypasses. */
#pragma once

#include "search/exec/runner.h"

/* Returns false if the search was halted or has failed. */
bool tracing_record(Runner *runner, const Bytes *input);

/* Traces `input`, storing the right value for each checksum that fails and tracing it again.
 * Returns false if there is no trace, or no repair. */
bool tracing_record_repaired(Runner *runner, Bytes *input);

/* The same, for when the trace is not needed. */
bool tracing_repair(Runner *runner, Bytes *input);

/* Looks for checksums in the runner's trace. */
void tracing_learn_checksums(Runner *runner);

/* Notes that a fresh process did not confirm what the probe saw, for which a bypass may be to
 * blame. */
void tracing_doubt_checksums(Runner *runner);

/* For the rest of this stage, inputs are traced that no run has shown to be quick. They get little
 * more time than the last trace took. */
void tracing_begin_steps(Runner *runner);
