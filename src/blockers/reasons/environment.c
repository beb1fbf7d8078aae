/* Only an environment variable, another file or the answer of a system call changes it. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_needs(dossier, CONTROL_ENVIRONMENT);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  LLVMValueRef call = dossier_grounds(dossier, dossier_cause(dossier))->influence.source;
  judgement_add_setter(judgement, dossier);
  if (!call) {
    text_add(&judgement->explanation, "No input changes it: the environment decides it.");
    return;
  }
  const char *function = outside_function(dossier->diagnosis->openings.flow, call);
  const char *name = LLVMGetNumArgOperands(call) ? constant_text(LLVMGetOperand(call, 0)) : NULL;
  Place place = dossier_place(dossier, call);
  judgement->external = function;
  judgement->needs = name ? text_copy(name) : NULL;
  text_add(&judgement->explanation, "No input changes it: ");
  if (name && strstr(function, "getenv")) {
    text_add(&judgement->explanation, "the environment variable %s decides it.", name);
    text_add(&judgement->remedy, "Run the fuzzer with %s set, or set to something else.", name);
  } else if (name) {
    text_add(&judgement->explanation, "what %s() finds at '%s' decides it.", function, name);
    text_add(&judgement->remedy, "Create, change or remove '%s'.", name);
  } else {
    text_add(&judgement->explanation, "%s() would have to answer otherwise, or fail.", function);
  }
  vec_push(&judgement->facts, (Fact){place, text_format("%s() is called", function)});
}

const Reason reason_environment = {"environment", "set by the environment", .is_beyond_input = true,
                                   .holds = holds, .explain = explain};
