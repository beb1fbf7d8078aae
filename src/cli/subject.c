/* Opens the program that a command line names. */
#include "cli/subject.h"

#include "abi/channel.h"
#include "base/file.h"
#include "base/process.h"
#include "cli/label_options.h"
#include "cli/option_hints.h"
#include "cli/warnings.h"
#include "program/labelled.h"
#include "run/launch.h"

const Option subject_model_options[] = {
    {.name = "entry",
     .kind = OPTION_TEXT,
     .field = offsetof(ModelArguments, entry),
     .value = "FUNCTION",
     .help = "start paths here, not at main or the harness"},
    {.name = "input-function",
     .kind = OPTION_LIST,
     .field = offsetof(ModelArguments, sources),
     .value = "FUNCTION",
     .help = "count what this returns, or writes through its arguments, as input"},
    {.name = "domain-bits",
     .kind = OPTION_NUMBER,
     .field = offsetof(ModelArguments, domain_bits),
     .value = "N",
     .min = 1,
     .max = 64,
     .help = "count at most 2^N values of each integer variable"},
    {0},
};

void subject_notify(const char *message) {
  error_print_message("byway", "%s", message);
  warnings_note(message);
}

static void note_harness_arguments(const Strings *operands) {
  for (size_t i = 1; i < operands->count; i++) {
    char *note = option_hints_note_harness_argument(operands->items[i]);
    if (note)
      subject_notify(note);
    free(note);
  }
}

Status subject_open(const Invocation *invocation, const ModelArguments *choices, unsigned jobs,
                    Program **program, Error *error) {
  return subject_open_labelled(invocation, choices, jobs, NULL, program, error);
}

Status subject_open_labelled(const Invocation *invocation, const ModelArguments *choices,
                             unsigned jobs, const struct LabelRequest *labels, Program **program,
                             Error *error) {
  *program = NULL;
  if (!invocation->operands.count) {
    error_set(error, "no program was given\n"
                     "End the command with one that byway-cc built, or with a .c file.");
    return STATUS_USAGE;
  }
  const char *const keep[] = {choices ? choices->entry : NULL, NULL};
  ProgramOptions options = {.jobs = jobs,
                            .notify = subject_notify,
                            .keep = keep,
                            .labels = labels && labels->criteria ? labels : NULL};
  *program = program_open(invocation->operands.items[0], &options, error);
  if (*program && program_is_harness(*program))
    note_harness_arguments(&invocation->operands);
  if (*program && options.labels)
    label_options_warn_skipped(program_labels(*program));
  return *program ? STATUS_DONE : STATUS_FAILED;
}

bool subject_check_output(Program *program, const Invocation *invocation, const char *output,
                          Error *error) {
  if (!output || !file_is_regular(output))
    return true;
  const char *name = invocation->operands.items[0], *file = NULL;
  char *in_path = file_exists(name) ? NULL : process_find(name);
  bool is_used = file_is_same(output, in_path ?: name);
  free(in_path);
  vec_each (function, &program_sites(program)->functions)
    if (!is_used && function->file != file)
      is_used = file_is_same(output, program_source_path(program, file = function->file));
  return !is_used ||
         error_set(error, "the output would overwrite '%s'\nName another file.", output);
}

static bool passes_input_as_argument(const Invocation *invocation) {
  for (size_t i = 1; i < invocation->operands.count; i++)
    if (strstr(invocation->operands.items[i], PLACEHOLDER_ARGUMENT))
      return true;
  return false;
}

Model *subject_model(const Program *program, const Invocation *invocation,
                     const ModelArguments *choices, Error *error) {
  ModelOptions options = {.fixed_arguments = !passes_input_as_argument(invocation) &&
                                             !launch_wants_options(&invocation->operands),
                          .program = program};
  if (choices) {
    options.entry = choices->entry;
    options.sources = &choices->sources;
    options.is_rough = choices->is_rough;
    options.domain_bits = (unsigned)choices->domain_bits;
  }
  return model_new(program_module(program), program_sites(program), &options, error);
}

void subject_warn_of_no_input(const Model *model) {
  vec_each (site, &model_sites(model)->sites) {
    if (model_outcomes(model)[site->first_outcome].is_dependent &&
        model_reaches(model, site->function))
      return;
  }
  subject_notify("no branch depends on the input. If that is an argument, pass @arg in its place; "
                 "if a library delivers it, name the function with --input-function.");
}

Wording *subject_wording(Program *program, const Model *model) {
  return wording_new(model, program);
}
