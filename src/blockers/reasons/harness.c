/* The way that the program is called fixes it: a constant that the harness passes, or a setting
 * that nothing it calls changes. */
#include "blockers/reasons/shared.h"

#include <ctype.h>

/* The FLAG of a condition that ends in `& FLAG`, or NULL. The caller frees it. */
static char *tested_flag(const Dossier *dossier, uint32_t outcome) {
  char *condition =
      wording_condition(dossier->wording, dossier->coverage->sites->site_of_outcome.items[outcome]);
  const char *start = strstr(condition, " & ");
  size_t length = 0;
  start = start ? start + strlen(" & ") : "";
  while (isalnum((unsigned char)start[length]) || start[length] == '_')
    length++;
  char *flag = length && isupper((unsigned char)*start) && strchr(")", start[length])
                   ? memory_copy(start, length)
                   : NULL;
  free(condition);
  return flag;
}

static bool wants_bit_set(const Dossier *dossier, uint32_t outcome) {
  const Site *site = coverage_site_of(dossier->coverage, outcome);
  return !want_accepts(demand_of_outcome(site, outcome - site->first_outcome).want, 0);
}

static bool holds(const Dossier *dossier) {
  return dossier_needs(dossier, CONTROL_HARNESS);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  uint32_t cause = dossier_cause(dossier);
  const Grounds *grounds = dossier_grounds(dossier, cause);
  Place place = grounds->fixer ? dossier_place(dossier, grounds->fixer) : (Place){0};
  judgement_add_setter(judgement, dossier);
  text_add(&judgement->explanation, "No input changes it: %s.",
           grounds->is_from_harness ? "the harness passes a constant that decides it"
                                    : "no code that the harness can run gives it such a value");
  judgement_add_fixer(judgement, dossier, cause);
  if (grounds->is_from_harness && (judgement->needs = tested_flag(dossier, cause)))
    text_add(&judgement->remedy, "%s `%s` at %s:%u.",
             wants_bit_set(dossier, cause) ? "Set" : "Clear", judgement->needs, place.file,
             place.line);
  else if (grounds->is_from_harness)
    text_add(&judgement->remedy, "Pass another value at %s:%u.", place.file, place.line);
  else if (grounds->fixer && value_is_call(grounds->fixer))
    text_add(&judgement->remedy, "Have the harness get here by another call than that in %s().",
             dossier_function(dossier, grounds->fixer));
  else
    text_add(&judgement->remedy, "If a function that nothing calls can set it, call that too.");
}

const Reason reason_harness = {"harness", "fixed by the harness", .is_beyond_input = true,
                               .holds = holds, .explain = explain};
