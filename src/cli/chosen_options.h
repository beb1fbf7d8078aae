/* What the commands that search say of @options. */
#pragma once

#include "cli/session.h"

/* Under @options, adds the options and the commands to the content of run.json. */
void chosen_options_describe(const Session *session, json_t *record);

/* How many of the seeds in `record` belong to commands with options. */
size_t chosen_options_count_seeds(const json_t *record);

/* Under @options, adds a line of a summary on those. */
void chosen_options_add_line(const Session *session, const json_t *record, Strings *lines);

/* Without @options, suggests that if most of what blocks the seeds is options. It looks only if the
 * program has options, and if that takes little time beside the `seconds` that were searched. */
void chosen_options_suggest(const Session *session, double seconds);
