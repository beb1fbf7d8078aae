/* Where in the input a parser stood, each time that it came to a parse state (see events.h).
 *
 * What it consumed between two visits of one state is one *turn* of its loop: an attribute, a
 * statement, a chunk. A turn can be removed or repeated, and fits wherever that state is met. */
#pragma once

#include "base/map.h"
#include "run/trace.h"

/* A visit of a parse state, before any message of failure. */
typedef struct {
  uint64_t state;
  uint32_t offset;
  uint32_t end; /* of the turn that starts here; the offset itself if none does */
} ParsePlace;

typedef Vec(ParsePlace) ParsePlaces;

/* Lists the places in a trace, in order. `scratch` is overwritten. */
void places_find(const Trace *trace, ParsePlaces *places, Map *scratch);
