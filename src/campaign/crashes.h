/* A campaign's crashes in its output folder: one input for each cause, with a report whose first
 * line is that cause. */
#pragma once

#include "campaign/finder.h"
#include "search/output.h"

/* The build with sanitizers, which the reports' commands run. */
#define OUTPUT_SANITIZED "program.sanitized"

typedef struct {
  Sha1 name;
  char *cause;
  Finder finder;
  double seconds;  /* into the campaign */
  bool is_earlier; /* an earlier run found it */
} Crash;

typedef Vec(Crash) Crashes;

/* Adds those that an earlier run left. */
void crashes_recall(Crashes *crashes, const Output *output);
void crashes_free(Crashes *crashes);

bool crashes_have(const Crashes *crashes, const char *cause);

/* Writes the input and its report, which is the cause and then `details`, and adds a copy of
 * `crash` under the input's name. */
bool crashes_add(Crashes *crashes, const Output *output, Crash crash, const Bytes *input,
                 const char *details, Error *error);

json_t *crashes_describe(const Crashes *crashes, const Output *output);
