/* Reads a command line by a table of options, and explains the table. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

typedef enum { PARSE_OK, PARSE_HELP, PARSE_WRONG } ParseResult;

/* Fills `arguments` and `invocation` from `words`, which follow the command's name and end with
 * NULL. Options and operands may mix until "--". Whatever the result, call options_free after. */
ParseResult options_parse(const CliCommand *command, char *const *words, void *arguments,
                          Invocation *invocation, Error *error);
void options_free(const CliCommand *command, void *arguments);

/* As strtod, but the number may have the unit s, m or h. */
double options_read_seconds(const char *text, char **end);

typedef Vec(Option) Options;

/* The options of a command, with groups opened, and the two that every command has. */
Options options_documented(const CliCommand *command);

void options_print_help(const CliCommand *command, FILE *stream);
