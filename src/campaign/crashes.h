/* A campaign's crashes in its output folder: one input for each cause, with a report whose first
 * line is that cause. A sanitizer and the plain program word one fault differently, so the second
 * line of a sanitizer's report has the plain program's cause, if that crashes too. */
#pragma once

#include "campaign/finder.h"
#include "corpus/output.h"

/* The build with sanitizers, which the reports' commands run. */
#define OUTPUT_SANITIZED "program.sanitized"

typedef struct {
  Sha1 name;
  char *cause;
  char *plain_cause; /* NULL unless a sanitizer named a crash of the plain program */
  Finder finder;
  double seconds;  /* into the campaign */
  bool is_earlier; /* an earlier run found it */
} Crash;

typedef Vec(Crash) Crashes;

/* Adds those that an earlier run left. */
void crashes_recall(Crashes *crashes, const Output *output);
void crashes_free(Crashes *crashes);

bool crashes_have(const Crashes *crashes, const char *cause);
/* Whether one has this cause in the plain program, whatever a sanitizer calls it. */
bool crashes_have_plain(const Crashes *crashes, const char *cause);

/* Writes the input and its report, which is the cause and then `details`, and adds a copy of
 * `crash` under the input's name. */
bool crashes_add(Crashes *crashes, const Output *output, Crash crash, const Bytes *input,
                 const char *details, Error *error);

/* Gives a crash the causes of `named`, and its section of the report these `details`. */
bool crashes_rename(Crash *crash, const Output *output, Crash named, const char *details,
                    Error *error);

json_t *crashes_describe(const Crashes *crashes, const Output *output);
