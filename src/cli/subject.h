/* The program that a command works on: PROGRAM, the first operand of its command line. */
#pragma once

#include "cli/command.h"
#include "model/export/wording.h"
#include "program/program.h"

/* What a command that uses the model lets the user choose. A zeroed one gives the defaults. */
typedef struct {
  const char *entry;
  Strings sources;
  uint64_t domain_bits;
  bool is_rough; /* no option: for a command that reports no probability */
} ModelArguments;

/* The rows of an OPTION_GROUP that fills a ModelArguments. */
extern const Option subject_model_options[];

/* Prints a line on standard error, as from byway. */
void subject_notify(const char *message);

/* Opens PROGRAM; without one, that is wrong usage. `jobs` is for compiling, 0 for every core.
 * `choices` may be NULL. Unless the result is STATUS_DONE, `*program` is NULL. */
Status subject_open(const Invocation *invocation, const ModelArguments *choices, unsigned jobs,
                    Program **program, Error *error);

/* Likewise, with `labels` as in ProgramOptions, if that has criteria. Names what is not labelled.
 */
Status subject_open_labelled(const Invocation *invocation, const ModelArguments *choices,
                             unsigned jobs, const struct LabelRequest *labels, Program **program,
                             Error *error);

/* Fails if `output`, which may be NULL, is PROGRAM or one of its source files. */
bool subject_check_output(Program *program, const Invocation *invocation, const char *output,
                          Error *error);

/* Builds the program's model. Its arguments count as input only if one of them holds @arg.
 * `choices` may be NULL. Free the model before closing the program. */
Model *subject_model(const Program *program, const Invocation *invocation,
                     const ModelArguments *choices, Error *error);

/* Says so on standard error if no branch that the entry reaches depends on the input. */
void subject_warn_of_no_input(const Model *model);

/* Words for the model's sites, from the program's recorded sources. */
Wording *subject_wording(Program *program, const Model *model);
