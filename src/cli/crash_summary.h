/* The lines of a summary that tell of crashes. */
#pragma once

#include "crashes/store.h"

/* Adds a line for each of the `shown` most severe crashes. */
void crash_summary_add_worst(CrashStore *store, size_t shown, Strings *lines);

/* Adds all that there is to say at the end of a run; nothing if nothing ever crashed or hung. */
void crash_summary_add(CrashStore *store, const Output *output, Strings *lines);
void crash_summary_print(CrashStore *store, const Output *output);
