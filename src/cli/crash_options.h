/* What the commands that judge crashes share: how to look for them, and what to tell CI. */
#pragma once

#include "cli/command.h"
#include "crashes/crash.h"
#include "crashes/replayer.h"

typedef struct {
  const char *sanitizers;
  bool seeks_leaks;
} SanitizerArguments;

typedef struct {
  Strings known;
  const char *sarif, *junit;
} VerdictArguments;

/* The rows of OPTION_GROUPs that fill those. */
extern const Option sanitizer_options[], verdict_options[];

/* The list for -fsanitize=, or NULL for none. */
const char *crash_options_sanitizers(const SanitizerArguments *arguments);

/* Fails, as wrong usage, if the options contradict each other. */
bool crash_options_check(const SanitizerArguments *arguments, Error *error);

/* Before the long work: --known can be read, and the reports can be written without harm. */
bool crash_options_check_paths(const VerdictArguments *arguments, Program *program,
                               const Invocation *invocation, Error *error);

/* Writes the reports that were asked for. */
bool crash_options_export(const VerdictArguments *arguments, const Crashes *crashes,
                          Program *program, const Invocation *invocation, Error *error);
