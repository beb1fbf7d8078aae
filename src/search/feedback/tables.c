/* A new entry of a constant table. A generated scanner or parser takes the same few branches for
 * every input, and only its look-ups tell where it has been. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  return feature->kind == FEATURE_TABLE && feature_is_clean(feature) ? RANK_TABLE : RANK_NONE;
}

const FeedbackKind feedback_tables = {.rank = rank};
