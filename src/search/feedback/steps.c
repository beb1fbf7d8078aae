/* Progress that no counter shows, on a mutator's word: the input matches one more entry of a table
 * of keywords, or one more byte of a text that a library function compares. */
#include "search/feedback/kind.h"

static void amend(Entry *entry, const Findings *findings, const Reaching *reaching) {
  (void)findings;
  (void)reaching;
  if (!entry->origin.is_step || entry->rank == RANK_POINT || entry->is_seed)
    return;
  entry->is_trimmed = true; /* the probe could not tell whether a cut undoes the step */
  if (rank_is_urgent(entry->rank))
    return;
  entry->rank = RANK_PROGRESS;
  entry->kept_by = PART_STEPS;
  entry->new_features.count = 0;
}

const FeedbackKind feedback_steps = {.amend = amend};
