/* Changed copies of an input that may take a side of a branch. */
#pragma once

#include "corpus/input_list.h"
#include "run/trace.h"
#include "solver/solver.h"

/* Whether an input was made longer for the sake of its length, not to make room for a text. */
typedef enum { GROWTH_NONE, GROWTH_EARLIER, GROWTH_LAST } Growth;

typedef struct {
  Bytes input;
  Growth growth;
  bool is_blank; /* it only has zeros added, which most programs take for the end */
} Variation;

typedef Vec(Variation) Variations;

typedef enum {
  REACH_BRANCH,  /* solve the branch itself */
  REACH_LEAD_UP, /* also turn the last decisions and comparisons of texts before it */
} Reach;

/* The likeliest first. The trace must have watched the side's site. */
Variations variations_from_trace(const Trace *trace, const Sites *sites, uint32_t side,
                                 Solver *solver, Reach reach);

/* Turns the last few decisions before that event, the latest first. */
InputList variations_before(const Trace *trace, const Sites *sites, size_t event, Solver *solver);

void variations_free(Variations *variations);

/* The input padded, and repeated. */
Variations variations_longer(const Bytes *input);
