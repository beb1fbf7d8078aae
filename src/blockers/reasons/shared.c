#include "blockers/reasons/shared.h"

bool dossier_needs(const Dossier *dossier, Control control) {
  const Opening *opening = dossier_opening(dossier);
  return opening->order && opening->control == control && !dossier->attack->was_traced;
}

uint32_t dossier_cause(const Dossier *dossier) {
  uint32_t cause = dossier_opening(dossier)->cause;
  return cause == SITES_NONE ? dossier->side : cause;
}

Place dossier_place(const Dossier *dossier, LLVMValueRef instruction) {
  Place place = {0};
  for (LLVMValueRef at = instruction; at && !place.file; at = LLVMGetPreviousInstruction(at))
    place = coverage_place_of(dossier->coverage, at);
  if (place.file)
    return place;
  const Sites *sites = dossier->coverage->sites;
  const SiteFunction *function =
      &sites->functions.items[sites_find_function(sites, dataflow_function_of(instruction))];
  return (Place){function->file, LLVMGetDebugLocLine(instruction) ?: function->line};
}

const char *dossier_function(const Dossier *dossier, LLVMValueRef instruction) {
  const Sites *sites = dossier->coverage->sites;
  return sites->functions.items[sites_find_function(sites, dataflow_function_of(instruction))].name;
}

/* Such as "`n > 4` is true" or "`kind` goes to case 'a'". */
static char *word_outcome(const Dossier *dossier, uint32_t outcome) {
  Citation rule;
  char *condition =
      wording_condition(dossier->wording, dossier->coverage->sites->site_of_outcome.items[outcome]);
  char *side = wording_side_as_written(dossier->wording, outcome, &rule);
  const char *verb = coverage_site_of(dossier->coverage, outcome)->is_switch ? "goes to" : "is";
  char *text = *condition ? text_format("`%s` %s %s", condition, verb, side)
                          : text_format("the test %s %s", verb, side);
  free(condition);
  free(side);
  free(rule.source);
  return text;
}

void judgement_add_outcome(Judgement *judgement, const Dossier *dossier, const char *lead,
                           uint32_t outcome) {
  const Site *site = coverage_site_of(dossier->coverage, outcome);
  char *words = word_outcome(dossier, outcome);
  vec_push(&judgement->facts, (Fact){{site->file, site->line}, text_format("%s%s", lead, words)});
  free(words);
}

void judgement_add_setter(Judgement *judgement, const Dossier *dossier) {
  LLVMValueRef giver = dossier_grounds(dossier, dossier->side)->setter.giver;
  if (!giver)
    return;
  const char *function = dossier_function(dossier, giver);
  judgement->setter = dossier_place(dossier, giver);
  vec_push(&judgement->facts,
           (Fact){judgement->setter, text_format("%s() would give it that value here", function)});
  uint32_t cause = dossier_opening(dossier)->cause;
  uint32_t gate = diagnosis_waits_on(dossier->diagnosis, dossier->side);
  if (cause != SITES_NONE)
    judgement_add_outcome(judgement, dossier, "that runs once ", cause);
  else if (gate != SITES_NONE)
    judgement_add_outcome(judgement, dossier, "no input gets there until ", gate);
}

void judgement_add_fixer(Judgement *judgement, const Dossier *dossier, uint32_t outcome) {
  const Grounds *grounds = dossier_grounds(dossier, outcome);
  if (!grounds->fixer)
    return;
  const char *function = dossier_function(dossier, grounds->fixer);
  vec_push(&judgement->facts,
           (Fact){dossier_place(dossier, grounds->fixer),
                  grounds->is_from_harness
                      ? text_copy("the value that it has comes from here")
                      : text_format("%s() gives it a value here that will not do", function)});
}

const char *constant_text(LLVMValueRef value) {
  LLVMValueRef text = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value)
                          ? LLVMGetInitializer(value)
                          : NULL;
  size_t size = 0;
  const char *bytes = LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text)
                          ? LLVMGetAsString(text, &size)
                          : NULL;
  return size && !bytes[size - 1] ? bytes : NULL;
}
