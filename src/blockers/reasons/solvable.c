/* The attack found an input that takes the side, and a fresh process confirmed it. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier->attack->is_solved;
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  (void)dossier;
  text_add(&judgement->explanation, "A search found an input that gets through.");
  text_add(&judgement->remedy, "Add the solution to the corpus.");
}

const Reason reason_solvable = {"solvable", "solvable", .holds = holds, .explain = explain};
