#include "model/paths/reduce.h"

#include "model/paths/follow.h"

typedef struct {
  uint32_t function;
  Position at;      /* its step is MODEL_NONE in an activation that is stepped over */
  uint32_t entered; /* the call that the path's last outcome is inside, or MODEL_NONE */
} Frame;

struct Reducer {
  const Model *model;
  uint32_t depth;
  PathListener *listener;
  void *context;

  Vec(Frame) frames; /* from the entry's activation on; none outside it */
  Indices calls;     /* that the frames which are not stepped over are in */
  Path path;
  bool is_settled; /* the activation has covered its path, or can cover none */
  Follower follower;
};

Reducer *reducer_new(const Model *model, uint32_t depth, PathListener *listener, void *context) {
  Reducer *reducer = memory_new(1, sizeof *reducer);
  *reducer = (Reducer){model, depth, listener, .context = context, .follower.model = model};
  return reducer;
}

void reducer_free(Reducer *reducer) {
  if (!reducer)
    return;
  vec_free(&reducer->frames);
  vec_free(&reducer->calls);
  path_free(&reducer->path);
  vec_free(&reducer->follower.positions);
  free(reducer);
}

static void settle(Reducer *reducer, bool covers) {
  if (covers && !reducer->is_settled)
    reducer->listener(reducer->context, &reducer->path);
  reducer->is_settled = true;
}

/* The innermost frame that is followed. Those that are stepped over all lie above it. */
static Frame *followed_frame(const Reducer *reducer) {
  return &reducer->frames.items[reducer->calls.count];
}

static bool is_following(const Reducer *reducer) {
  return !reducer->is_settled && reducer->frames.count == reducer->calls.count + 1;
}

/* The run has ended or jumped away. That ends a path only where the model knows of a halt. */
static void settle_at_halt(Reducer *reducer) {
  if (reducer->is_settled || !reducer->frames.count)
    return;
  Frame *frame = followed_frame(reducer);
  settle(reducer, is_following(reducer) &&
                      follow_to(&reducer->follower, &frame->at, STEP_HALT, 0) &&
                      frame->at.skipped == MODEL_NONE);
}

static void begin_activation(Reducer *reducer) {
  const Model *model = reducer->model;
  path_free(&reducer->path);
  reducer->is_settled = false;
  reducer->frames.count = reducer->calls.count = 0;
  vec_push(&reducer->frames, (Frame){model->entry, follow_start(model, model->entry), MODEL_NONE});
}

/* Whether external code may have called a function that no step calls: as qsort does, or a signal.
 * It cannot have if the last search found nothing ahead but a halt. */
static bool may_be_callback(const Reducer *reducer) {
  vec_each (position, &reducer->follower.positions) {
    StepKind kind = model_step(reducer->model, position->step)->kind;
    if (kind != STEP_JUMP && kind != STEP_HALT)
      return true;
  }
  return false;
}

void reducer_enter(Reducer *reducer, uint32_t function) {
  const Model *model = reducer->model;
  Frame callee = {function, {MODEL_NONE, MODEL_NONE}, MODEL_NONE};
  if (reducer->frames.count && is_following(reducer)) {
    Frame *frame = &vec_last(&reducer->frames);
    const Step *step = follow_to(&reducer->follower, &frame->at, STEP_CALL, function);
    if (step) {
      const Call *call = &model->calls.items[step->index];
      frame->at.step++;
      if (frame->at.skipped == MODEL_NONE && !follow_callee(call, function)->is_recursive) {
        callee.at.step = model->functions[function].entry;
        vec_push(&reducer->calls, step->index);
      }
    } else if (!may_be_callback(reducer)) {
      settle_at_halt(reducer); /* exit's handlers are running, or a longjmp's catcher */
      if (function == model->entry)
        reducer->frames.count = 0;
    }
  }
  if (reducer->frames.count)
    vec_push(&reducer->frames, callee);
  else if (function == model->entry)
    begin_activation(reducer);
}

/* After a longjmp, the frames above the function that the run is now in are gone. */
static void unwind_to(Reducer *reducer, uint32_t function) {
  settle_at_halt(reducer);
  while (reducer->frames.count && vec_last(&reducer->frames).function != function)
    reducer->frames.count--;
}

static void take(Reducer *reducer, Frame *frame, const Step *step, const Edge *edge) {
  const Model *model = reducer->model;
  if (!edge_is_possible(model, edge)) {
    settle(reducer, false);
    return;
  }
  if (frame->at.skipped == MODEL_NONE && step_is_dependent(model, step)) {
    path_extend(&reducer->path, edge->outcome,
                model_log2_probability(model, edge->outcome, frame->entered), reducer->calls.items,
                reducer->calls.count);
    for (size_t i = 0; i < reducer->frames.count; i++)
      reducer->frames.items[i].entered =
          i < reducer->calls.count ? reducer->calls.items[i] : MODEL_NONE;
    if (reducer->path.branches.count == reducer->depth)
      settle(reducer, true);
  }
  frame->at = follow_edge(model, frame->at, edge);
}

void reducer_outcome(Reducer *reducer, uint32_t outcome) {
  const Model *model = reducer->model;
  if (!reducer->frames.count)
    return;
  uint32_t site = model->sites->site_of_outcome.items[outcome];
  Frame *frame = &vec_last(&reducer->frames);
  if (frame->function != model->sites->sites.items[site].function) {
    unwind_to(reducer, model->sites->sites.items[site].function);
  } else if (is_following(reducer)) {
    const Step *step = follow_to(&reducer->follower, &frame->at, STEP_SITE, site);
    if (step)
      take(reducer, frame, step, &model->edges.items[model->edge_of_outcome[outcome]]);
    else
      settle_at_halt(reducer);
  }
}

void reducer_return(Reducer *reducer) {
  if (!reducer->frames.count)
    return;
  if (is_following(reducer)) {
    if (!follow_to(&reducer->follower, &vec_last(&reducer->frames).at, STEP_RETURN, 0))
      settle_at_halt(reducer);
    else if (reducer->calls.count)
      reducer->calls.count--;
    else
      settle(reducer, true);
  }
  reducer->frames.count--;
}

void reducer_finish(Reducer *reducer) {
  settle_at_halt(reducer);
  reducer->frames.count = 0;
}
