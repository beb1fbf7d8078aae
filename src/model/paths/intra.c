#include "model/paths/intra.h"

#include "base/hash.h"
#include "model/paths/follow.h"

typedef struct {
  IntraPath path;
  Position at;
  uint32_t length;
  bool is_settled; /* it has covered its path, or can cover none */
} Frame;

struct IntraReducer {
  Follower follower;
  uint32_t depth;
  Vec(Frame) frames;
  Map keys;
  IntraPaths covered, finished;
};

IntraReducer *intra_new(const Model *model, uint32_t depth) {
  IntraReducer *reducer = memory_new(1, sizeof *reducer);
  *reducer = (IntraReducer){.follower = {.model = model, .passes_calls = true}, .depth = depth};
  return reducer;
}

void intra_free(IntraReducer *reducer) {
  if (!reducer)
    return;
  vec_free(&reducer->follower.positions);
  vec_free(&reducer->frames);
  map_free(&reducer->keys);
  vec_free(&reducer->covered);
  vec_free(&reducer->finished);
  free(reducer);
}

static void cover(IntraReducer *reducer, Frame *frame) {
  if (map_add(&reducer->keys, frame->path.key))
    vec_push(&reducer->covered, frame->path);
  frame->is_settled = true;
}

/* `ending` is STEP_RETURN or STEP_HALT. */
static void leave(IntraReducer *reducer, StepKind ending) {
  Frame *frame = &vec_pop(&reducer->frames);
  if (!frame->is_settled && follow_to(&reducer->follower, &frame->at, ending, 0) &&
      frame->at.skipped == MODEL_NONE)
    cover(reducer, frame);
}

void intra_enter(IntraReducer *reducer, uint32_t function) {
  vec_push(&reducer->frames, (Frame){.path = {function, hash_mix(function, 0), 0},
                                     .at = follow_start(reducer->follower.model, function)});
}

static void take(IntraReducer *reducer, Frame *frame, const Edge *edge) {
  const Model *model = reducer->follower.model;
  const ModelOutcome *outcome = &model->outcomes[edge->outcome];
  if (frame->at.skipped == MODEL_NONE && outcome->is_dependent) {
    frame->path.key = hash_mix(frame->path.key, edge->outcome);
    frame->path.log2_probability += outcome->log2_probability;
    if (++frame->length == reducer->depth)
      cover(reducer, frame);
  }
  frame->at = follow_edge(model, frame->at, edge);
}

void intra_outcome(IntraReducer *reducer, uint32_t outcome) {
  const Model *model = reducer->follower.model;
  uint32_t site = model->sites->site_of_outcome.items[outcome];
  while (reducer->frames.count &&
         vec_last(&reducer->frames).path.function != model->sites->sites.items[site].function)
    leave(reducer, STEP_HALT); /* after a longjmp */
  if (!reducer->frames.count || vec_last(&reducer->frames).is_settled)
    return;
  Frame *frame = &vec_last(&reducer->frames);
  const Edge *edge = &model->edges.items[model->edge_of_outcome[outcome]];
  if (follow_to(&reducer->follower, &frame->at, STEP_SITE, site) && edge_is_possible(model, edge))
    take(reducer, frame, edge);
  else
    frame->is_settled = true;
}

void intra_return(IntraReducer *reducer) {
  if (reducer->frames.count)
    leave(reducer, STEP_RETURN);
}

const IntraPaths *intra_finish(IntraReducer *reducer, bool has_ended) {
  while (has_ended && reducer->frames.count)
    leave(reducer, STEP_HALT);
  reducer->frames.count = reducer->finished.count = 0;
  vec_append(&reducer->finished, reducer->covered.items, reducer->covered.count);
  reducer->covered.count = 0;
  map_clear(&reducer->keys);
  return &reducer->finished;
}
