/* Options in a report: what each opens under @options, and without that, whether to use it. */
#pragma once

#include "base/json.h"
#include "blockers/blockers.h"

#include <stdio.h>

/* Under @options, adds "options" to a Coverage's document. */
bool report_add_options(const Coverage *coverage, json_t *document, Error *error);
void report_print_options(const json_t *document, FILE *stream);

/* Of the top blockers, how many there are and how many need an option. */
typedef struct {
  size_t count, options;
} OptionBlockers;

OptionBlockers report_count_option_blockers(const Blockers *blockers);

/* Suggests @options if they are most. `command` is PROGRAM and its arguments. */
void report_suggest_options(OptionBlockers blockers, const Strings *command, FILE *stream);
