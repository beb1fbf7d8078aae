/* Finds, for each line of a function's body that has no code, the code that it goes with. */
#pragma once

#include "coverage/lines.h"

typedef struct {
  uint32_t line;    /* of its name */
  SourceLine entry; /* the point of entering it */
} FunctionStart;

typedef Vec(FunctionStart) FunctionStarts;

/* `source` has its text and its lines of code, and `starts` are in order. */
void neighbours_add(Listing *source, const FunctionStarts *starts);
