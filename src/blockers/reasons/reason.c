#include "blockers/reasons/shared.h"

/* What a run showed comes before what the code suggests. */
const Reason *const reasons[] = {
    &reason_checksum,   &reason_length,   &reason_solvable,     &reason_infeasible,
    &reason_allocation, &reason_option,   &reason_environment,  &reason_harness,
    &reason_unmodelled, &reason_capacity, &reason_contradicted, &reason_unreached,
    &reason_unset,      &reason_state,    &reason_unknown,      NULL,
};

static const Reason *first_that_holds(const Dossier *dossier) {
  const Reason *const *reason = reasons;
  while (!(*reason)->holds(dossier))
    reason++;
  return *reason;
}

const Reason *reason_suspect(const Diagnosis *diagnosis, uint32_t side) {
  const Reason *reason = first_that_holds(
      &(Dossier){diagnosis->openings.coverage, diagnosis, side, .attack = &(Attack){0}});
  return reason == &reason_unknown ? NULL : reason;
}

Judgement reason_judge(const Dossier *dossier) {
  Judgement judgement = {.reason = first_that_holds(dossier)};
  judgement.is_futile = judgement.reason->is_beyond_input;
  judgement.reason->explain(dossier, &judgement);
  if (dossier->attack->faults)
    text_add(&judgement.explanation, " The solution goes on to crash or hang.");
  return judgement;
}

void judgement_free(Judgement *judgement) {
  vec_free(&judgement->explanation);
  vec_free(&judgement->remedy);
  vec_each (fact, &judgement->facts)
    free(fact->text);
  vec_free(&judgement->facts);
  free(judgement->needs);
}
