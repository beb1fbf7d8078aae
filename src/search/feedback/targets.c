/* Directed search, as in AFLGo: the nearer an entry's new features are to a target, the sooner and
 * the more often it is visited. */
#include "search/feedback/kind.h"

static void amend(Entry *entry, const Findings *findings, const Reaching *reaching) {
  vec_each (finding, findings)
    entry->distance = MIN(entry->distance, reaching_distance(reaching, finding->point));
}

const FeedbackKind feedback_targets = {.amend = amend};
