/* No other reason holds. This says what was tried, and what stood in the way. */
#include "blockers/reasons/shared.h"

#include <inttypes.h>

static bool holds(const Dossier *dossier) {
  (void)dossier;
  return true;
}

static void explain_traces(const Dossier *dossier, Judgement *judgement) {
  const Attack *attack = dossier->attack;
  if (attack->filled_trace && !attack->was_traced) {
    text_add(&judgement->explanation,
             "The trace was full before this branch (it holds %d events and %d values), so byway "
             "could not see what it tests.",
             EVENT_LIMIT, NODE_LIMIT);
    text_add(&judgement->remedy,
             "Add a shorter input that gets here, or run the attack for longer.");
  } else if (attack->was_traced) {
    text_add(&judgement->explanation,
             "It tests the input, but no change that was tried both came here and passed.");
  } else {
    text_add(&judgement->explanation,
             "No byte of the input was traced into it, and byway could not follow back what it "
             "compares.");
  }
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  explain_traces(dossier, judgement);
  text_add(&judgement->explanation, " A search aimed at it %s after %" PRIu64 " runs.",
           dossier->attack->is_exhausted ? "had nothing left to try" : "met its limit",
           dossier->attack->runs);
  if (!judgement->remedy.count)
    text_add(&judgement->remedy, "Run the attack for longer, or add a sample that passes.");
}

const Reason reason_unknown = {"unknown", "unknown", .holds = holds, .explain = explain};
