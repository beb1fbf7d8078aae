/* A program and the inputs that -i names, ready to be run. `byway replay` and `byway minimize`
 * start here. */
#pragma once

#include "cli/crash_options.h"

typedef struct {
  Program *program;
  Launch launch;
  Crashes crashes;
  Replayer *replayer; /* NULL until crash_inputs_start */
} CrashInputs;

/* Opens the program. Close the inputs in any case. */
Status crash_inputs_open(CrashInputs *inputs, const Strings *paths,
                         const SanitizerArguments *sanitizers, Limits limits,
                         const Invocation *invocation, Error *error);
void crash_inputs_close(CrashInputs *inputs);

/* Adds the crashes at each path. One that cannot be run is an error: it must not pass for fixed. */
bool crash_inputs_collect(CrashInputs *inputs, const Strings *paths, Error *error);

/* Builds the program with sanitizers. Leaks are looked for if a report tells of one. */
bool crash_inputs_start(CrashInputs *inputs, const SanitizerArguments *sanitizers, Error *error);
