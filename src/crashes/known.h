/* Causes that the user knows of, which are reported and fail nothing. They are recognised after
 * their lines have moved. A zeroed Known is empty. */
#pragma once

#include "crashes/crash.h"
#include "crashes/replayer.h"

typedef struct {
  Strings fingerprints;
  Strings causes; /* that came without one */
} Known;

/* Fails unless each of the paths can be read, which takes no time. */
bool known_check_paths(const Strings *paths, Error *error);

/* `path` is a folder of crashes, as for collect_crashes; or a report, byway's JSON, or a list with
 * a cause or a fingerprint on each line. */
bool known_read(Known *known, const char *path, Replayer *replayer, Error *error);
void known_free(Known *known);

/* Sets each crash's `is_known`. */
void known_mark(const Known *known, Crashes *crashes);
