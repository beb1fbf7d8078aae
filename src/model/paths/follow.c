#include "model/paths/follow.h"

Position follow_edge(const Model *model, Position from, const Edge *edge) {
  Position to = {edge->target, from.skipped};
  if (to.skipped != MODEL_NONE && !loop_contains(model, to.skipped, edge->target))
    to.skipped = MODEL_NONE;
  if (to.skipped == MODEL_NONE && edge->to != edge->target)
    to.skipped = model_step(model, edge->to)->index;
  return to;
}

const Callee *follow_callee(const Call *call, uint32_t function) {
  vec_each (callee, &call->callees) {
    if (callee->function == function)
      return callee;
  }
  return NULL;
}

static bool is_wanted(const Model *model, const Step *step, StepKind kind, uint32_t subject) {
  if (step->kind != kind || kind == STEP_RETURN || kind == STEP_HALT)
    return step->kind == kind;
  return kind == STEP_SITE ? step->index == subject
                           : follow_callee(&model->calls.items[step->index], subject) != NULL;
}

static bool is_silent(const Follower *follower, const Step *step) {
  return step->kind == STEP_JUMP ||
         (step->kind == STEP_CALL &&
          (follower->passes_calls || follower->model->calls.items[step->index].may_be_external));
}

static void add_position(Follower *follower, Position position) {
  vec_each (known, &follower->positions) {
    if (known->step == position.step)
      return;
  }
  vec_push(&follower->positions, position);
}

const Step *follow_to(Follower *follower, Position *position, StepKind kind, uint32_t subject) {
  const Model *model = follower->model;
  follower->positions.count = 0;
  add_position(follower, *position);
  for (size_t i = 0; i < follower->positions.count; i++) {
    Position reached = follower->positions.items[i];
    const Step *step = model_step(model, reached.step);
    if (is_wanted(model, step, kind, subject)) {
      *position = reached;
      return step;
    }
    if (is_silent(follower, step))
      each_edge (edge, model, step)
        add_position(follower, follow_edge(model, reached, edge));
  }
  return NULL;
}
