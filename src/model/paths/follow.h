/* Follows a run through one function's steps. Between two events the run has only jumped and called
 * external code, so a short search finds the way that it went. */
#pragma once

#include "model/structure.h"

typedef struct {
  uint32_t step;    /* the next that the run gets to */
  uint32_t skipped; /* the loop whose later iterations it is in, or MODEL_NONE */
} Position;

/* A zeroed one, given its model, is ready. */
typedef struct {
  const Model *model;
  bool passes_calls;       /* calls of the program's own functions are no events either */
  Vec(Position) positions; /* that the last search came to */
} Follower;

static inline Position follow_start(const Model *model, uint32_t function) {
  return (Position){model->functions[function].entry, MODEL_NONE};
}

Position follow_edge(const Model *model, Position from, const Edge *edge);

/* Moves on to the nearest step of that kind that the run can get to with no event; NULL if none.
 * `subject` is the number of the site, or of the function that is called. */
const Step *follow_to(Follower *follower, Position *position, StepKind kind, uint32_t subject);

/* NULL if the call cannot go to the function. */
const Callee *follow_callee(const Call *call, uint32_t function);
