/* Tells whether a limit is why a search got nowhere, by trying a blank input on the probe. Each
 * function returns true, and sets `error`, only if it is. */
#pragma once

#include "run/launch.h"

/* The program goes another way without the memory limit, as when a large mapping is refused. */
bool limit_trials_blame_memory(const Launch *launch, const char *probe, Error *error);

/* The program does not end within the time limit. */
bool limit_trials_blame_time(const Launch *launch, const char *probe, Error *error);
