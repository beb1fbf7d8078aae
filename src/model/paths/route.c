#include "model/paths/route.h"

#include "model/paths/follow.h"

typedef struct {
  uint32_t function;
  Position position;
  size_t call_count; /* of the route's calls, those that this activation is inside */
} Frame;

struct Route {
  Follower follower;
  uint32_t goal;
  Vec(Frame) frames;
  Indices calls;
  Map taken;
  Path path;
};

Route *route_new(const Model *model, uint32_t goal) {
  Route *route = memory_new(1, sizeof *route);
  *route = (Route){.follower.model = model, .goal = goal};
  return route;
}

/* A function that external code calls back is inside no further call. */
void route_enter(Route *route, uint32_t function) {
  Frame *caller = route->frames.count ? &vec_last(&route->frames) : NULL;
  route->calls.count = caller ? caller->call_count : 0;
  const Step *step =
      caller ? follow_to(&route->follower, &caller->position, STEP_CALL, function) : NULL;
  if (step) {
    caller->position.step++;
    vec_push(&route->calls, step->index);
  }
  vec_push(&route->frames,
           (Frame){function, follow_start(route->follower.model, function), route->calls.count});
}

static void take(Route *route, uint32_t side, size_t call_count) {
  const ModelOutcome *outcome = &route->follower.model->outcomes[side];
  if ((outcome->is_dependent || side == route->goal) && !map_find(&route->taken, route->goal) &&
      map_add(&route->taken, side))
    path_extend(&route->path, side, outcome->log2_probability, route->calls.items, call_count);
}

void route_outcome(Route *route, uint32_t outcome) {
  const Model *model = route->follower.model;
  uint32_t function = model_site_of(model, outcome)->function;
  while (route->frames.count && vec_last(&route->frames).function != function)
    route->frames.count--; /* after a longjmp */
  if (!route->frames.count)
    return;
  const Edge *edge = &model->edges.items[model->edge_of_outcome[outcome]];
  vec_last(&route->frames).position = (Position){edge->target, MODEL_NONE};
  take(route, edge->outcome, vec_last(&route->frames).call_count);
}

void route_return(Route *route) {
  route->frames.count -= route->frames.count > 0;
}

Path route_finish(Route *route) {
  take(route, route->goal, 0);
  Path path = route->path;
  vec_free(&route->follower.positions);
  vec_free(&route->frames);
  vec_free(&route->calls);
  map_free(&route->taken);
  free(route);
  return path;
}
