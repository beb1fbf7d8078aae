/* Opens the program that a command line names. */
#include "cli/subject.h"

#include <stdio.h>

void subject_notify(const char *message) {
  fprintf(stderr, "byway: %s\n", message);
}

Status subject_open(const Invocation *invocation, const ModelArguments *choices, unsigned jobs,
                    Program **program, Error *error) {
  *program = NULL;
  if (!invocation->operands.count) {
    error_set(error, "no program was given\n"
                     "End the command with one that byway-cc built, or with a .c file.");
    return STATUS_USAGE;
  }
  const char *const keep[] = {choices ? choices->entry : NULL, NULL};
  ProgramOptions options = {.jobs = jobs, .notify = subject_notify, .keep = keep};
  *program = program_open(invocation->operands.items[0], &options, error);
  return *program ? STATUS_DONE : STATUS_FAILED;
}
