/* Reports of a Coverage. All but lcov's are drawn from one JSON document, which docs/coverage.md
 * describes. Each of the Coverage's measures has its place in all of them. */
#pragma once

#include "base/json.h"
#include "blockers/blockers.h"

#include <stdio.h>

typedef struct {
  const Strings *command;   /* PROGRAM and its arguments, as the user gave them */
  const Strings *run_flags; /* those that `byway seeds` needs to run it alike; may be NULL */
  const Blockers *blockers;
  size_t blocker_count;  /* of the first of them, which have been explained, to show */
  const char *solutions; /* a folder to write their solutions to; may be NULL */
  size_t path_count;     /* of the rarest paths, in each list */
  bool omits_uncovered;  /* paths, which take longest to find and which text does not show */
} ReportOptions;

/* Runs a few inputs again, for their paths. Release the result with json_decref. */
json_t *report_document(const Coverage *coverage, const ReportOptions *options, Error *error);

/* With `shows_gains`, it lists what each input adds. */
void report_print(const Coverage *coverage, const json_t *document, bool shows_gains, FILE *stream);

/* Its last part: the blockers, and the functions that nothing calls. */
void report_print_blockers(const json_t *document, FILE *stream);

/* One file that needs nothing else. */
bool report_write_html(const Coverage *coverage, json_t *document, const char *path, Error *error);

bool report_write_lcov(const Coverage *coverage, const char *path, Error *error);
