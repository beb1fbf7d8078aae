/* Follows a run through the model's steps. Between two events the run has only jumped and called
 * external code, so a short search finds the way that it went. */
#include "model/paths/reduce.h"

#include "model/structure.h"

typedef struct {
  uint32_t function;
  uint32_t step;    /* the next that it gets to; MODEL_NONE in an activation that is stepped over */
  uint32_t skipped; /* the loop whose later iterations it is in, or MODEL_NONE */
  uint32_t entered; /* the call that the path's last outcome is inside, or MODEL_NONE */
} Frame;

/* A step that a search has got to, and the frame's `skipped` there. */
typedef struct {
  uint32_t step, skipped;
} Position;

struct Reducer {
  const Model *model;
  uint32_t depth;
  PathListener *listener;
  void *context;

  Vec(Frame) frames; /* from the entry's activation on; none outside it */
  Indices calls;     /* that the frames which are not stepped over are in */
  Path path;
  bool is_settled; /* the activation has covered its path, or can cover none */
  Vec(Position) positions;
};

Reducer *reducer_new(const Model *model, uint32_t depth, PathListener *listener, void *context) {
  Reducer *reducer = memory_new(1, sizeof *reducer);
  *reducer = (Reducer){model, depth, listener, .context = context};
  return reducer;
}

void reducer_free(Reducer *reducer) {
  if (!reducer)
    return;
  vec_free(&reducer->frames);
  vec_free(&reducer->calls);
  path_free(&reducer->path);
  vec_free(&reducer->positions);
  free(reducer);
}

static void settle(Reducer *reducer, bool covers) {
  if (covers && !reducer->is_settled)
    reducer->listener(reducer->context, &reducer->path);
  reducer->is_settled = true;
}

static Position across(const Model *model, Position from, const Edge *edge) {
  Position to = {edge->target, from.skipped};
  if (to.skipped != MODEL_NONE && !loop_contains(model, to.skipped, edge->target))
    to.skipped = MODEL_NONE;
  if (to.skipped == MODEL_NONE && edge->to != edge->target)
    to.skipped = model_step(model, edge->to)->index;
  return to;
}

static const Callee *find_callee(const Call *call, uint32_t function) {
  vec_each (callee, &call->callees) {
    if (callee->function == function)
      return callee;
  }
  return NULL;
}

/* `subject` is a site, or a function that is called. */
static bool is_wanted(const Model *model, const Step *step, StepKind kind, uint32_t subject) {
  if (step->kind != kind || kind == STEP_RETURN || kind == STEP_HALT)
    return step->kind == kind;
  return kind == STEP_SITE ? step->index == subject
                           : find_callee(&model->calls.items[step->index], subject) != NULL;
}

static void add_position(Reducer *reducer, Position position) {
  vec_each (known, &reducer->positions) {
    if (known->step == position.step)
      return;
  }
  vec_push(&reducer->positions, position);
}

/* Moves a frame on to the nearest wanted step that it can get to with no event; NULL if none. */
static const Step *advance(Reducer *reducer, Frame *frame, StepKind kind, uint32_t subject) {
  const Model *model = reducer->model;
  reducer->positions.count = 0;
  add_position(reducer, (Position){frame->step, frame->skipped});
  for (size_t i = 0; i < reducer->positions.count; i++) {
    Position position = reducer->positions.items[i];
    const Step *step = model_step(model, position.step);
    if (is_wanted(model, step, kind, subject)) {
      frame->step = position.step;
      frame->skipped = position.skipped;
      return step;
    }
    if (step->kind == STEP_JUMP ||
        (step->kind == STEP_CALL && model->calls.items[step->index].may_be_external))
      each_edge (edge, model, step)
        add_position(reducer, across(model, position, edge));
  }
  return NULL;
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
  settle(reducer, is_following(reducer) && advance(reducer, frame, STEP_HALT, 0) &&
                      frame->skipped == MODEL_NONE);
}

static void begin_activation(Reducer *reducer) {
  const Model *model = reducer->model;
  path_free(&reducer->path);
  reducer->is_settled = false;
  reducer->frames.count = reducer->calls.count = 0;
  vec_push(&reducer->frames,
           (Frame){model->entry, model->functions[model->entry].entry, MODEL_NONE, MODEL_NONE});
}

/* Whether external code may have called a function that no step calls: as qsort does, or a signal.
 * It cannot have if the last search found nothing ahead but a halt. */
static bool may_be_callback(const Reducer *reducer) {
  vec_each (position, &reducer->positions) {
    StepKind kind = model_step(reducer->model, position->step)->kind;
    if (kind != STEP_JUMP && kind != STEP_HALT)
      return true;
  }
  return false;
}

void reducer_enter(Reducer *reducer, uint32_t function) {
  const Model *model = reducer->model;
  Frame callee = {function, MODEL_NONE, MODEL_NONE, MODEL_NONE};
  if (reducer->frames.count && is_following(reducer)) {
    Frame *frame = &vec_last(&reducer->frames);
    const Step *step = advance(reducer, frame, STEP_CALL, function);
    if (step) {
      const Call *call = &model->calls.items[step->index];
      frame->step++;
      if (frame->skipped == MODEL_NONE && !find_callee(call, function)->is_recursive) {
        callee.step = model->functions[function].entry;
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
  if (frame->skipped == MODEL_NONE && step_is_dependent(model, step)) {
    path_extend(&reducer->path, edge->outcome,
                model_log2_probability(model, edge->outcome, frame->entered), reducer->calls.items,
                reducer->calls.count);
    for (size_t i = 0; i < reducer->frames.count; i++)
      reducer->frames.items[i].entered =
          i < reducer->calls.count ? reducer->calls.items[i] : MODEL_NONE;
    if (reducer->path.branches.count == reducer->depth)
      settle(reducer, true);
  }
  Position next = across(model, (Position){frame->step, frame->skipped}, edge);
  frame->step = next.step;
  frame->skipped = next.skipped;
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
    const Step *step = advance(reducer, frame, STEP_SITE, site);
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
    if (!advance(reducer, &vec_last(&reducer->frames), STEP_RETURN, 0))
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
