/* Plain coverage: a point that no run has reached. One that only a crash has reached is worth less,
 * but a variation of that input may get there and live. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  if (feature->kind != FEATURE_POINT || !feature->is_new_point)
    return RANK_NONE;
  if (feature->map == SEEN_FAULT)
    return feature->is_covered ? RANK_NONE : RANK_PROGRESS;
  return feature->map == SEEN_ANY ? RANK_POINT : RANK_NONE;
}

const FeedbackKind feedback_edges = {.rank = rank};
