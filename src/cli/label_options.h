/* What the commands that add labels share: the options that choose them, and the table of counts.
 */
#pragma once

#include "cli/command.h"
#include "labels/labels.h"

#include <stdio.h>

typedef struct {
  Strings files, functions;
  const char *diff, *read_labels;
} LabelChoiceArguments;

extern const Option label_choice_options[];

/* Fills `request`, which then points at `choice`. Without a `list` there are no criteria, and
 * choosing is wrong usage. Whatever the result, call choice_free after. */
Status label_options_read(const char *list, const LabelChoiceArguments *arguments,
                          LabelRequest *request, LabelChoice *choice, Error *error);

void label_options_print_counts(const LabelTable *table, FILE *stream);

/* Names each function that was left as it is, on standard error. */
void label_options_warn_skipped(const LabelTable *table);

/* Prints a line of a summary from what label_score_describe made, unless that is NULL. */
void label_options_print_score(json_t *score);

/* Adds the options to a command line, as the user gave them. */
void label_options_repeat(const char *list, const LabelChoiceArguments *arguments,
                          Strings *command);
