/* A label that no run has covered. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  return feature->kind == FEATURE_LABEL && feature->is_new_point ? RANK_POINT : RANK_NONE;
}

const FeedbackKind feedback_labels = {.rank = rank};
