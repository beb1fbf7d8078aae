/* What each option opens: the branch sides that only inputs with that option take. */
#pragma once

#include "coverage/coverage.h"

typedef struct {
  char *name;      /* without a value after = */
  uint32_t inputs; /* that have it */
  Indices sides;
  Strings example; /* the options of the input that was first to take most of those */
} OpenedBy;

typedef Vec(OpenedBy) OpenedByOptions;

/* Runs the inputs again. The options that open most come first. A side that needs two options
 * counts for both, and one that either of two opens counts for neither. */
bool opened_measure(const Coverage *coverage, OpenedByOptions *options, Error *error);
void opened_free(OpenedByOptions *options);
