/* Only a failed allocation gives the branch its value, however many calls away. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_needs(dossier, CONTROL_ALLOCATION);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  LLVMValueRef call = dossier_grounds(dossier, dossier_cause(dossier))->influence.source;
  text_add(&judgement->explanation, "Only a failed allocation takes it.");
  text_add(&judgement->remedy, "Have the harness make allocations fail now and then.");
  judgement_add_setter(judgement, dossier);
  if (!call)
    return;
  judgement->external = outside_function(dossier->diagnosis->openings.flow, call);
  vec_push(&judgement->facts, (Fact){dossier_place(dossier, call),
                                     text_format("%s() would have to fail", judgement->external)});
}

const Reason reason_allocation = {"allocation",         "failed allocation",
                                  .is_set_aside = true, .is_beyond_input = true,
                                  .holds = holds,       .explain = explain};
