/* Runs old crashes on today's program. */
#pragma once

#include "crashes/crash.h"
#include "crashes/replayer.h"

/* Gives a verdict and today's symptom to each crash that is unchecked, and leaves the reports as
 * they are. It stays unchecked if it cannot be read, after an interrupt, or if it seems gone but
 * the replayer lacks a sanitizer that found it. */
bool recheck_crashes(Crashes *crashes, Replayer *replayer, Error *error);

/* Reads a crash. One that needs options cannot be judged without @options, which is an error. */
bool recheck_read_input(const Launch *launch, const char *path, Bytes *input, Error *error);

/* Whether the replayer has all that it takes to see what a report describes. */
bool recheck_can_see(const Replayer *replayer, const CrashReport *report);

/* Fills in `plain`, which a report wants and a verdict does without. */
void recheck_add_plain(Crash *crash, const Bytes *input, Replayer *replayer);
