/* Answers words that byway does not know with those that were probably meant: byway's spelling of
 * a libFuzzer or AFL++ flag, the command that has an option, or the name nearest to a slip. */
#pragma once

#include "cli/command.h"

/* Explains an option that `command` lacks. `next` is the word after it, or NULL. Returns false. */
bool option_hints_explain_option(const CliCommand *command, const char *word, const char *next,
                                 Error *error);

/* Explains a first word that is no command. Returns false. */
bool option_hints_explain_command(const char *word, Error *error);

/* Whether `word` is a long option, or another tool's flag, that one dash makes look like a letter
 * with its value: -time is not "-t ime". */
bool option_hints_is_misspelt_option(const CliCommand *command, const char *word);

/* What to tell someone who put `word` after a harness, where libFuzzer would take it as a flag or
 * a corpus and byway does not. NULL if it is neither. The caller frees it. */
char *option_hints_note_harness_argument(const char *word);
