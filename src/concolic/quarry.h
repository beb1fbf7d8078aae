/* A quarry is a comparison that solving alone does not pass, and a gap is how far a run is from
 * passing it.
 *
 * A value that a decoder makes depends on the branches that it took: how many bytes a varint has,
 * how long a run is, in which range a digit lies. The trace has the value's expression for those
 * branches only. A count has no expression at all. Both need several steps, none of which shows
 * anything new but that the gap narrows. */
#pragma once

#include "run/trace.h"
#include "solver/solver.h"

typedef struct {
  bool is_text;        /* a text that is compared, and otherwise a side of a branch */
  uint32_t site, side; /* of a branch */
  uint64_t text;       /* what tells the text and the place where it is compared from others */
} Quarry;

/* A value with an expression is nearer than any without. */
static const double UNTRACED_WIDTH = 4096;

typedef struct {
  double width;       /* 0 once the quarry is caught; INFINITY if the run did not come to it */
  const Event *event; /* at which it was narrowest */
  int64_t shortfall;  /* of a count: by how much it missed */
} Gap;

/* The quarry of an EVENT_TEXT_BYTE. */
Quarry quarry_of_text(const Event *event);

Gap quarry_gap(const Trace *trace, const Sites *sites, Quarry quarry);

/* Has the solver assume all that the run had passed when it came to the gap, and gives what would
 * close it. Returns false if that has no expression. */
bool quarry_pose(const Trace *trace, const Sites *sites, Quarry quarry, Gap gap, Solver *solver,
                 Goal *goal);
