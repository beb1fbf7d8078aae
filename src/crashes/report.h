/* A crash's report, which is both for people and byway's own record of it.
 *
 * Its first line is the cause, and its last the command that repeats it. Between them come fields,
 * the source, the stack and the input. An input that shows several causes has a section for each.
 */
#pragma once

#include "crashes/crash.h"
#include "crashes/replayer.h"

/* Replaces the crash's report by one of today's symptom. `sanitized` is where the build with
 * sanitizers is kept for the user, or NULL if nowhere. */
void crash_report_compose(Crash *crash, const Bytes *input, Replayer *replayer,
                          const char *sanitized);

/* Adds a crash with the input `path` for each section of the text, and returns how many. */
size_t crash_report_read(const char *text, const char *path, Crashes *crashes);

/* Whether a text looks like a report at all. */
bool crash_report_is_one(const char *text);

/* The whole report of the input `path`. The caller frees it. */
char *crash_report_join(const Crashes *crashes, const char *path);
