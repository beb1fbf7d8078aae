/* A point that is reached for the first time before any message of failure, or in a valid run.
 * Parsers carry on after an error, so broken inputs would otherwise take all the novelty before a
 * sound one came to it. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  if (feature->kind != FEATURE_POINT || !feature->is_new_point || !feature_is_clean(feature))
    return RANK_NONE;
  return feature->map == SEEN_CLEAN ? RANK_POINT : RANK_PROGRESS;
}

const FeedbackKind feedback_validity = {.rank = rank};
