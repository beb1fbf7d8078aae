/* Changed copies of an input in which a decoder takes other branches for some of its bytes, so that
 * the value which it makes of them gets another expression; see quarry.h. */
#pragma once

#include "base/random.h"
#include "concolic/lengths.h"
#include "corpus/input_list.h"
#include "solver/solver.h"

typedef struct {
  const Trace *trace;
  const Sites *sites;
  const Spans *spans;
  Solver *solver;
  Random *random;
  InputList *made;
} Reshaper;

/* Adds a random sample of those for the value that `event` compares. */
void reshape_value(const Reshaper *reshaper, const Event *event);
