/* Crashes in the formats that CI services read. */
#pragma once

#include "crashes/crash.h"

/* SARIF 2.1.0, with a result for each open cause. Paths are from the root of the repository that
 * holds the source, or else from the current directory. */
bool export_sarif(const Crashes *crashes, Program *program, const char *path, Error *error);

/* JUnit XML, with a test case for each crash, in a suite that is named after the program. Those
 * that fail a job are failures, known ones and hangs are skipped, and fixed ones pass. */
bool export_junit(const Crashes *crashes, const char *program_name, const char *path, Error *error);
