/* Only the command line changes it. The option is read off the test that looks for it. */
#include "blockers/reasons/shared.h"

#include <ctype.h>

/* From the table of `struct option` that getopt_long is given. */
static char *long_option(LLVMValueRef call, uint64_t number) {
  enum { TABLE_ARGUMENT = 3, VALUE_FIELD = 3 };
  LLVMValueRef table = LLVMGetNumArgOperands(call) > TABLE_ARGUMENT
                           ? LLVMIsAGlobalVariable(LLVMGetOperand(call, TABLE_ARGUMENT))
                           : NULL;
  LLVMValueRef rows = table ? LLVMIsAConstantArray(LLVMGetInitializer(table)) : NULL;
  for (unsigned i = 0; rows && i < (unsigned)LLVMGetNumOperands(rows); i++) {
    LLVMValueRef row = LLVMIsAConstantStruct(LLVMGetOperand(rows, i));
    uint64_t value;
    if (row && LLVMGetNumOperands(row) > VALUE_FIELD && constant_text(LLVMGetOperand(row, 0)) &&
        want_read_constant(LLVMGetOperand(row, VALUE_FIELD), &value) && value == number)
      return text_format("--%s", constant_text(LLVMGetOperand(row, 0)));
  }
  return NULL;
}

static const char *short_options(LLVMValueRef getopt) {
  return LLVMGetNumArgOperands(getopt) > 2 ? constant_text(LLVMGetOperand(getopt, 2)) : NULL;
}

static char *name_from_getopt(LLVMValueRef call, Want want) {
  const char *letters = short_options(call);
  if (want.span)
    return NULL;
  if (want.low < 128 && isalnum((int)want.low) && (!letters || strchr(letters, (int)want.low)))
    return text_format("-%c", (int)want.low);
  return long_option(call, want.low);
}

static char *name_from_comparison(LLVMValueRef call, Want want) {
  for (unsigned i = 0; !want.span && !want.low && i < LLVMGetNumArgOperands(call); i++)
    if (constant_text(LLVMGetOperand(call, i)))
      return text_copy(constant_text(LLVMGetOperand(call, i)));
  return NULL;
}

/* As in `switch (argv[i][1])`. */
static char *name_from_letter(LLVMValueRef load, Want want) {
  LLVMValueRef address = LLVMGetOperand(load, 0);
  uint64_t index;
  return !want.span && want.low < 128 && isalnum((int)want.low) && address_is_computed(address) &&
                 want_read_constant(LLVMGetOperand(address, 1), &index) && index == 1
             ? text_format("-%c", (int)want.low)
             : NULL;
}

static char *name_option(const Dossier *dossier, uint32_t cause) {
  const Site *site = coverage_site_of(dossier->coverage, cause);
  Demand demand = demand_of_outcome(site, cause - site->first_outcome);
  LLVMValueRef getopt = dossier_grounds(dossier, cause)->influence.source;
  return getopt                          ? name_from_getopt(getopt, demand.want)
         : value_is_call(demand.value)   ? name_from_comparison(demand.value, demand.want)
         : LLVMIsALoadInst(demand.value) ? name_from_letter(demand.value, demand.want)
                                         : NULL;
}

/* For the test that lets any option in, the options that lie behind it. */
static void add_choices(const Dossier *dossier, Text *text) {
  enum { CHOICES_SHOWN = 8 };
  const Opening *of_outcome = dossier->diagnosis->openings.of_outcome;
  Strings names = {0};
  for (uint32_t outcome = 0; outcome < dossier->coverage->points.first_function; outcome++) {
    char *name = of_outcome[outcome].gate == dossier->side && of_outcome[outcome].cause == outcome
                     ? name_option(dossier, outcome)
                     : NULL;
    if (name && names.count < CHOICES_SHOWN && !strings_contain(&names, name)) {
      text_add(text, "%s%s", names.count ? ", " : ", such as with ", name);
      strings_add(&names, name);
    }
    free(name);
  }
  strings_free(&names);
}

static bool holds(const Dossier *dossier) {
  return dossier_needs(dossier, CONTROL_OPTION);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  judgement->needs = name_option(dossier, dossier_cause(dossier));
  judgement_add_setter(judgement, dossier);
  if (judgement->needs) {
    text_add(&judgement->explanation, "No input changes it: it needs `%s`.", judgement->needs);
    text_add(&judgement->remedy, "Fuzz with `%s` among the arguments too, or with @options.",
             judgement->needs);
    return;
  }
  text_add(&judgement->explanation, "No input changes it: the command line decides it.");
  text_add(&judgement->remedy, "Fuzz with other arguments too");
  add_choices(dossier, &judgement->remedy);
  text_add(&judgement->remedy, "; @options lets byway choose them.");
}

const Reason reason_option = {"option", "needs an option", .is_beyond_input = true, .holds = holds,
                              .explain = explain};
