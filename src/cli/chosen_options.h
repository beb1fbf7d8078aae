/* What the commands that search say of @options. */
#pragma once

#include "cli/session.h"
#include "report/options.h"

/* Under @options, adds the options and the commands to the content of run.json. */
void chosen_options_describe(const Session *session, json_t *record);

/* How many of the seeds in `record` belong to commands with options. */
size_t chosen_options_count_seeds(const json_t *record);

/* Under @options, adds a line of a summary on those. */
void chosen_options_add_line(const Session *session, const json_t *record, Strings *lines);

/* Without @options: how many of the seeds' top blockers need an option. It counts none unless the
 * program seems to have options, and that takes little time beside the search's. */
OptionBlockers chosen_options_count_blockers(const Session *session);
