/* Follows one guided path. */
#pragma once

#include "search/guided/course.h"
#include "search/guided/guided.h"
#include "search/guided/starts.h"

typedef enum {
  FATE_UNTRIED,
  FATE_REACHED, /* one run takes every outcome of the path */
  FATE_PARTIAL,
  FATE_BLOCKED, /* the solver found no way to take `blocker` after the branches before it */
  FATE_INFEASIBLE,
} Fate;

typedef struct {
  Fate fate;
  Bytes input;            /* the best one found */
  uint32_t outcome_count; /* distinct ones, in the path */
  uint32_t overlap;       /* how many of those the input takes, in a fresh process */
  uint32_t blocker;
} Result;

/* Every input on the way that covers something new becomes a seed, and one of the starts. */
Result follow_path(Stage *stage, Course *course, GuidedKind kind, Starts *starts);
