/* Reduces a run to the inter paths that it covers: one for each activation of the entry, with every
 * loop reduced to its first iteration. An activation covers none if the run ends in a later
 * iteration, inside a recursive call, or where the model knows no exit, as in a crash.
 *
 * Tell a reducer of every function entered and left, and of every outcome of every site, whether
 * or not it depends on the input. It notices a longjmp by itself. It belongs to one thread. */
#pragma once

#include "model/paths/paths.h"

typedef struct Reducer Reducer;

/* Hears of a covered path, which lasts only for the call. RP-Coverage is the sum of
 * 2^(-log2_probability - paths_log2_weight) over paths with distinct keys. */
typedef void PathListener(void *context, const Path *path);

/* For the inter paths of `model`, cut at `depth`. The model must outlive the reducer. */
Reducer *reducer_new(const Model *model, uint32_t depth, PathListener *listener, void *context);
void reducer_free(Reducer *reducer);

void reducer_enter(Reducer *reducer, uint32_t function);
void reducer_outcome(Reducer *reducer, uint32_t outcome);
void reducer_return(Reducer *reducer);

/* The run is over, however it ended. The reducer is then ready for the next. */
void reducer_finish(Reducer *reducer);
