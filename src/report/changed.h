/* The lines that a patch changes: which of them ran, and what blocks the rest. */
#pragma once

#include "program/changes.h"
#include "report/report.h"

/* The document's "changed". Of `options` it reads the command, the flags, and how many blockers to
 * explain. */
json_t *report_changed(const Coverage *coverage, const ChangedLines *changes,
                       const ReportOptions *options, Error *error);

void report_print_changed(const json_t *changed, FILE *stream);
