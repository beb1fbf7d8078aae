/* The path that a run really took, as far as one outcome: each input-dependent outcome at the time
 * when it was first taken. Unlike reduce.h, it follows every turn of a loop and every recursive
 * call, so the result need not be one of the model's paths.
 *
 * Tell a route of every function entered and left, and of every outcome. */
#pragma once

#include "model/paths/paths.h"

typedef struct Route Route;

/* `goal` is a ModelOutcome's `side`. */
Route *route_new(const Model *model, uint32_t goal);

void route_enter(Route *route, uint32_t function);
void route_outcome(Route *route, uint32_t outcome);
void route_return(Route *route);

/* Frees the route. The path ends in the goal, also if the route was never told of that. */
Path route_finish(Route *route);
