/* The path-guided concolic execution of "Rare-Seed Generation for Fuzzing". Each of the rarest
 * paths is followed by negating the branches on which a run differs from it. */
#pragma once

#include "base/json.h"
#include "model/paths/paths.h"
#include "search/stages/stage.h"

typedef enum {
  GUIDED_IP,  /* Algorithm 1: follows the path in order, and stops where it cannot */
  GUIDED_IIP, /* Algorithm 2: keeps each negation that raises the overlap with the path */
} GuidedKind;

typedef struct Guided Guided;

/* Ranks `count` paths; a depth of 0 is the default. The model must outlive the result, and that the
 * search. */
Guided *guided_new(const Model *model, GuidedKind kind, PathOptions options, size_t count);
void guided_free(Guided *guided);

/* Takes on paths until none gets further or the search halts. */
void guided_work(Guided *guided, Stage *stage);

/* Each path's fate, in the order of `byway paths`. Not while the search is at work. */
json_t *guided_describe(const Guided *guided);
