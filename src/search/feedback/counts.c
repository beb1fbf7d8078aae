/* A point that is reached more often in one context than before, by AFL's classes of hit counts. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  return feature->kind == FEATURE_POINT && feature_is_clean(feature) && !feature->is_new_context
             ? RANK_REST
             : RANK_NONE;
}

const FeedbackKind feedback_counts = {.rank = rank};
