/* Every way to the branch contradicts the side; see proof/proof.h. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_grounds(dossier, dossier->side)->is_refuted;
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  enum { FACTS_SHOWN = 4 };
  const Premises *premises = &dossier_grounds(dossier, dossier->side)->premises;
  text_add(&judgement->explanation,
           "No input can take it: every way here has already ruled it out.");
  if (premises->count > FACTS_SHOWN)
    text_add(&judgement->explanation, " These are %d of the %zu facts that do.", FACTS_SHOWN,
             premises->count);
  for (size_t i = 0; i < MIN(premises->count, (size_t)FACTS_SHOWN); i++) {
    Premise premise = premises->items[i];
    if (premise.outcome != SITES_NONE)
      judgement_add_outcome(judgement, dossier, "", premise.outcome);
    else
      vec_push(&judgement->facts, (Fact){dossier_place(dossier, premise.instruction),
                                         text_copy("it is given a value that will not do")});
  }
}

const Reason reason_infeasible = {"infeasible",         "infeasible",
                                  .is_set_aside = true, .is_beyond_input = true,
                                  .holds = holds,       .explain = explain};
