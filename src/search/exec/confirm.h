/* Turns inputs into seeds. The probe runs many inputs in one process, where one can leave state for
 * the next, so only what a fresh process confirms counts as covered. */
#pragma once

#include "search/exec/runner.h"

/* Runs an input in a fresh process, and keeps it if it reaches a new point or a target. `path` is
 * the file that an earlier run's seed was read from, or NULL. Returns whether it became a seed. */
bool confirm_input(Runner *runner, const Bytes *input, Source source, const char *path);

/* Likewise for an input that the probe ran, whose checksums are repaired first. */
void confirm_repaired(Runner *runner, Bytes *input, Source source);

/* Makes a seed of it though it covers nothing new; see Seed.is_spare. */
void confirm_spare(Runner *runner, const Bytes *input);
