/* The side makes a buffer grow, and no input has filled that buffer at this place. */
#include "blockers/reasons/shared.h"

#include "blockers/flow/growth.h"

static LLVMValueRef find_reallocation(const Dossier *dossier) {
  return growth_find(dossier->diagnosis->openings.flow, dossier->side);
}

static bool holds(const Dossier *dossier) {
  return find_reallocation(dossier);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  text_add(&judgement->explanation,
           "It makes a buffer grow, and that is never full when an input gets here.");
  Place place = dossier_place(dossier, find_reallocation(dossier));
  if (place.line != coverage_site_of(dossier->coverage, dossier->side)->line)
    vec_push(&judgement->facts, (Fact){place, text_copy("it would be reallocated here")});
  text_add(&judgement->remedy, "Start the buffer smaller in fuzzing builds, or add a sample with "
                               "more of what it holds.");
}

const Reason reason_capacity = {"capacity", "needs a full buffer", .holds = holds,
                                .explain = explain};
