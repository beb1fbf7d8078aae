/* At each visit that was traced, the solver proved that no bytes pass, given the function's earlier
 * tests of them. That is no proof for ways that no input has taken, so the side stays ranked. */
#include "blockers/reasons/shared.h"

/* Where a variable is compared, the value that it happened to have may be all that is wrong. */
static bool compares_with_constant(const Dossier *dossier) {
  const Site *site = coverage_site_of(dossier->coverage, dossier->side);
  return !LLVMIsACmpInst(demand_of_outcome(site, dossier->side - site->first_outcome).value);
}

static bool holds(const Dossier *dossier) {
  const Attack *attack = dossier->attack;
  return 2 * attack->barred_visits > attack->visits &&
         (attack->bar != SITES_NONE || compares_with_constant(dossier));
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  const Attack *attack = dossier->attack;
  text_add(&judgement->explanation, "On every way here that was traced, %s.",
           attack->bar != SITES_NONE ? "earlier tests of the same bytes have ruled it out"
                                     : "the value is computed so that no bytes can pass");
  text_add(&judgement->explanation,
           " It is infeasible, or takes a way that the search did not find.");
  if (attack->bar != SITES_NONE)
    judgement_add_outcome(judgement, dossier, "by then ", attack->bar);
  text_add(&judgement->remedy, "If the code has another way here, add a sample that takes that.");
}

const Reason reason_contradicted = {"contradicted", "ruled out on the way", .holds = holds,
                                    .explain = explain};
