/* A finding: an input with what its report says, and what today's program makes of it. Hangs and
 * undefined behaviour are crashes too, where nothing says otherwise. */
#pragma once

#include "base/json.h"
#include "crashes/finder.h"
#include "crashes/symptom.h"
#include "run/launch.h"

/* Beside those of corpus/output.h. */
#define OUTPUT_WAYS "ways"       /* a folder for each crash, with other inputs that show it */
#define OUTPUT_PENDING "pending" /* crashing inputs that were not yet looked into */
#define OUTPUT_UNCONFIRMED "unconfirmed"     /* those that did not crash again */
#define OUTPUT_SANITIZED "program.sanitized" /* the build that the reports' commands run */

typedef enum {
  VERDICT_UNCHECKED, /* it was not run, or not under the sanitizers that found it */
  VERDICT_NEW,       /* it has no earlier report */
  VERDICT_STILL,
  VERDICT_CHANGED, /* it fails, but not as its report says */
  VERDICT_FIXED,   /* or, without a report, it passes */
} CrashVerdict;

/* What a report says of one cause. All is NULL if there is no report. */
typedef struct {
  char *cause;
  char *plain_cause; /* NULL unless a sanitizer named a crash that the plain program has too */
  char *fingerprint; /* NULL in reports of the first release */
  char *sanitizers;  /* that it takes to see it, with "leak" for leaks; NULL for none */
  char *note;        /* what was solved to find it; may be NULL */
  char *text;        /* all of it */
} CrashReport;

typedef struct {
  char *path; /* of the input */
  CrashReport report;
  CrashVerdict verdict;
  char *was;        /* the cause that it had before today; may be NULL */
  Symptom symptom;  /* today's, named; none if it is fixed or unchecked */
  Symptom plain;    /* likewise without sanitizers, where `symptom` is theirs */
  bool has_options; /* it ran under @options, and needs these: */
  Strings options;
  bool is_known;
  bool is_unconditional; /* even the empty input shows it */
  bool is_credited;      /* this run's campaign found it: */
  Finder finder;
  double seconds;
  size_t way_count;
} Crash;

typedef Vec(Crash) Crashes;

void crash_report_free(CrashReport *report);
void crash_free(Crash *crash);
void crashes_free(Crashes *crashes);

/* Notes which options the crash's input has. */
void crash_note_options(Crash *crash, const Launch *launch, const Bytes *input);

/* As its report has it, or else as it is today; NULL for an input that has neither. */
const char *crash_cause(const Crash *crash);
const char *crash_fingerprint(const Crash *crash);
Severity crash_severity(const Crash *crash);
bool crash_is_hang(const Crash *crash);

/* Whether it is not known to be gone. */
static inline bool crash_is_open(const Crash *crash) {
  return crash->verdict != VERDICT_FIXED && crash_cause(crash);
}

/* Whether it should fail a job. */
static inline bool crash_fails(const Crash *crash) {
  return crash_is_open(crash) && !crash->is_known && !crash_is_hang(crash);
}

/* The frame to show as its place, or NULL. */
const Frame *crash_place(const Crash *crash);

/* The numbers of the crashes: the open ones by severity, and then the rest. */
Indices crashes_in_order(const Crashes *crashes);

/* As in JSON. */
const char *crash_verdict_name(CrashVerdict verdict);

/* The JSON fields that say what it is and where. */
json_t *crash_describe(const Crash *crash, Program *program);
