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

/* The outcome that a constant from the harness decides, if this one is shut for that alone. */
static uint32_t harness_cause(const Dossier *dossier, uint32_t outcome) {
  const Opening *opening = &dossier->diagnosis->openings.of_outcome[outcome];
  return opening->control == CONTROL_HARNESS && opening->cause != SITES_NONE &&
                 dossier_grounds(dossier, opening->cause)->is_from_harness
             ? opening->cause
             : SITES_NONE;
}

/* Where the side wants a field left at zero, the cause that would lead round the store that sets
 * it; or SITES_NONE. */
static uint32_t find_way_round(const Dossier *dossier, LLVMValueRef store) {
  enum { BLOCK_LIMIT = 8 }; /* the atoms of one long condition */
  const Dataflow *flow = dossier->diagnosis->openings.flow;
  uint32_t cause = SITES_NONE;
  Values blocks = {0};
  Ways ways = {0};
  vec_push(&blocks, LLVMBasicBlockAsValue(LLVMGetInstructionParent(store)));
  for (size_t i = 0; cause == SITES_NONE && i < MIN(blocks.count, (size_t)BLOCK_LIMIT); i++) {
    dataflow_ways_in(flow, LLVMValueAsBasicBlock(blocks.items[i]), &ways);
    vec_each (way, &ways) {
      const Site *site = way->outcome == SITES_NONE ? NULL : dataflow_site_of(flow, way->outcome);
      if (!site || site->is_switch)
        continue;
      if (cause == SITES_NONE)
        cause = harness_cause(dossier, site->first_outcome + (way->outcome == site->first_outcome));
      value_add_once(&blocks, LLVMBasicBlockAsValue(way->from));
    }
  }
  vec_free(&ways);
  vec_free(&blocks);
  return cause;
}

/* Adds the facts that lead to the cause. */
static uint32_t trace_cause(const Dossier *dossier, Judgement *judgement) {
  uint32_t cause = dossier_cause(dossier);
  const Grounds *grounds = dossier_grounds(dossier, cause);
  judgement_add_setter(judgement, dossier);
  judgement_add_fixer(judgement, dossier, cause);
  uint32_t other = LLVMIsAStoreInst(grounds->fixer) && !wants_bit_set(dossier, cause)
                       ? find_way_round(dossier, grounds->fixer)
                       : SITES_NONE;
  if (other == SITES_NONE)
    return cause;
  judgement_add_outcome(judgement, dossier, "that is skipped once ", other);
  judgement_add_fixer(judgement, dossier, other);
  return other;
}

static bool holds(const Dossier *dossier) {
  return dossier_needs(dossier, CONTROL_HARNESS);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  uint32_t cause = trace_cause(dossier, judgement);
  const Grounds *grounds = dossier_grounds(dossier, cause);
  Place place = grounds->fixer ? dossier_place(dossier, grounds->fixer) : (Place){0};
  text_add(&judgement->explanation, "No input changes it: %s.",
           grounds->is_from_harness ? "the harness passes a constant that decides it"
                                    : "no code that the harness can run gives it such a value");
  if (grounds->is_from_harness && (judgement->needs = tested_flag(dossier, cause)))
    text_add(&judgement->remedy, "%s `%s` at %s:%u.",
             wants_bit_set(dossier, cause) ? "Set" : "Clear", judgement->needs, place.file,
             place.line);
  else if (grounds->is_from_harness)
    text_add(&judgement->remedy, "Pass another value at %s:%u.", place.file, place.line);
  else if (grounds->fixer && value_is_call(grounds->fixer) && !grounds->has_other_fixers)
    text_add(&judgement->remedy, "Have the harness get here by another call than that in %s().",
             dossier_function(dossier, grounds->fixer));
  else
    text_add(&judgement->remedy,
             "If a function that nothing calls gives it such a value, have the harness call that.");
}

const Reason reason_harness = {"harness", "fixed by the harness", .is_beyond_input = true,
                               .holds = holds, .explain = explain};
