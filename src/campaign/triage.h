/* Looks for faults in inputs, and keeps a shortened input and a report for each cause.
 *
 * The sanitizers' word counts first. What crashes only without them is judged by the probe. */
#pragma once

#include "campaign/crashes.h"
#include "search/exchange.h"

/* What the pointers refer to must outlive the Triage. */
typedef struct {
  const Launch *launch;
  const Output *output;
  const char *probe;
  const char *sanitized;                    /* a FUZZER_REPLAY build; may be NULL */
  const volatile sig_atomic_t *interrupted; /* cuts shortening short; may be NULL */
} TriageOptions;

/* Where inputs come from. */
typedef struct {
  Finder finder;
  double seconds;  /* into the campaign */
  double deadline; /* by the clock; after it, crashes are hardly shortened */
} Provenance;

typedef struct Triage Triage;

Triage *triage_new(TriageOptions options);
void triage_free(Triage *triage);

/* Has the sanitizers name the crashes that an earlier run saw only in the plain program, so that
 * these are recognised when they come again. Their inputs stay as they are. */
bool triage_review(Triage *triage, Error *error);

/* Replays inputs that seemed sound under the sanitizers. */
bool triage_screen(Triage *triage, const InputList *inputs, Provenance provenance, Error *error);

/* Looks into inputs that crashed some build. */
bool triage_examine(Triage *triage, const InputList *inputs, Provenance provenance, Error *error);

const Crashes *triage_crashes(const Triage *triage);

/* How many inputs were screened. */
uint64_t triage_count(const Triage *triage);
