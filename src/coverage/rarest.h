/* The rarest paths that a corpus covers, and the rarest that it does not. */
#pragma once

#include "coverage/coverage.h"

typedef struct {
  Path path;
  uint32_t input; /* the first that takes it */
} CoveredPath;

typedef Vec(CoveredPath) CoveredPaths;

/* Adds up to `count`, rarest first: with CORPUS_ALL of any corpus, or else of those that only
 * `corpus` covers. Measuring keeps no more than a path's key, so this runs their inputs again. */
bool rarest_covered(const Coverage *coverage, uint32_t corpus, size_t count, CoveredPaths *paths,
                    Error *error);
void covered_paths_free(CoveredPaths *paths);

/* Up to `count`, rarest first. */
PathList rarest_uncovered(const Coverage *coverage, size_t count);
