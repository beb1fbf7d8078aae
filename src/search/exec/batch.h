/* Collects candidates, runs them on the probe a batch at a time, and makes entries of those that
 * show something new. */
#pragma once

#include "search/exec/runner.h"

/* Has a candidate run, now or with a later batch, unless it has run before. */
void batch_offer(Runner *runner, const Bytes *candidate, Origin origin);

/* Runs what was offered. */
void batch_flush(Runner *runner);

/* For a caller who reads the jobs itself. It adds a candidate in any case, if there is room. */
bool batch_add(Runner *runner, const Bytes *candidate, Origin origin);
/* The jobs can then be read from the probe, until executor_clear. */
void batch_run(Runner *runner);

/* Has the probe check each run for these features, or for a sample of them; until the next call. */
void batch_want(Runner *runner, const Finding *features, size_t count);
/* Whether a job of the batch that has run had them all; false if there is no such job. */
bool batch_has_wanted(const Runner *runner, uint32_t job);
