/* Reduces a run to the intra paths that it covers: one for each activation of each function, with
 * every call stepped over and every loop reduced to its first iteration. An activation covers none
 * if the run leaves it where the model knows no exit, as in a crash or by a callee's longjmp.
 *
 * It is told of a run as a Reducer is (see reduce.h), and belongs to one thread. */
#pragma once

#include "model/model.h"

typedef struct {
  uint32_t function;
  uint64_t key; /* equal for equal paths, and only for those of one function */
  double log2_probability;
} IntraPath;

typedef Vec(IntraPath) IntraPaths;

typedef struct IntraReducer IntraReducer;

/* Paths are cut at `depth`. The model must outlive the reducer. */
IntraReducer *intra_new(const Model *model, uint32_t depth);
void intra_free(IntraReducer *reducer);

void intra_enter(IntraReducer *reducer, uint32_t function);
void intra_outcome(IntraReducer *reducer, uint32_t outcome);
void intra_return(IntraReducer *reducer);

/* Gives the distinct paths of the run, which hold until the next run ends.
 * `has_ended` is false if the run went on beyond what the reducer was told. */
const IntraPaths *intra_finish(IntraReducer *reducer, bool has_ended);
