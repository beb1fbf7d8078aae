/* Only code that never ran gives the branch its value, and an input may be able to make that run.
 */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_opening(dossier)->control == CONTROL_INPUT &&
         dossier_grounds(dossier, dossier->side)->setter.giver;
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  uint32_t gate = diagnosis_waits_on(dossier->diagnosis, dossier->side);
  judgement_add_setter(judgement, dossier);
  text_add(&judgement->explanation, "It tests what only code that never ran can set, as at %s:%u.",
           judgement->setter.file, judgement->setter.line);
  if (gate == SITES_NONE) {
    text_add(&judgement->remedy, "Add a sample that runs that code, which a pointer leads to.");
    return;
  }
  const Site *site = coverage_site_of(dossier->coverage, gate);
  text_add(&judgement->remedy, "Get past the blocker at %s:%u first.", site->file, site->line);
}

const Reason reason_unreached = {"unreached", "waits on other code", .holds = holds,
                                 .explain = explain};
