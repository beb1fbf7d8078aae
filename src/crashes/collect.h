/* Finds the crashing inputs in what a user names, each with its report if it has one. */
#pragma once

#include "crashes/crash.h"

/* `path` is an input or a folder of them. Of byway's output folder or a fuzzer's, only what crashed
 * or hung counts. An input with several causes is added once for each. */
bool collect_crashes(const char *path, Crashes *crashes, Error *error);

/* Whether the last run on the output folder that holds this crash found it fixed. */
bool collect_was_fixed(const Crash *crash);
