/* A point under a new pair of call sites, as in Angora's context-sensitive coverage. */
#include "search/feedback/kind.h"

static Rank rank(const Feature *feature) {
  if (feature->kind == FEATURE_TABLE || !feature->is_new_context)
    return RANK_NONE;
  return feature_is_clean(feature)  ? RANK_CONTEXT
         : feature->map == SEEN_ANY ? RANK_REST
                                    : RANK_NONE;
}

const FeedbackKind feedback_contexts = {.rank = rank};
