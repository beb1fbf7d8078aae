/* Of all that has run, nothing stores the value that the side wants. Only what a variable or a
 * field begins with would do, as for most checks against NULL that are there just in case. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_grounds(dossier, dossier->side)->needs_unset && !dossier->attack->was_traced;
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  text_add(&judgement->explanation,
           "No code that ran stores such a value. Only memory that was not yet set has it, and "
           "inputs get here after it is set.");
  judgement_add_fixer(judgement, dossier, dossier->side);
  text_add(&judgement->remedy,
           "If it can be tested before it is set, add a sample that does so. If not, it is only a "
           "precaution.");
}

const Reason reason_unset = {"unset", "only if never set", .holds = holds, .explain = explain};
