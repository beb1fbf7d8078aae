#include "campaign/triage.h"

#include "base/clock.h"
#include "base/file.h"
#include "campaign/sanitized.h"
#include "campaign/symptoms.h"
#include "corpus/minimise.h"
#include "run/cause.h"
#include "run/executor.h"

enum { TRIES_PER_KEY = 3 }; /* a fault that needed earlier runs may later come by itself */

struct Triage {
  TriageOptions options;
  Sanitized *sanitized; /* NULL without sanitizers */
  Executor *probe;      /* started when it is first needed */
  Crashes crashes;
  Map tries;       /* by the key of a symptom */
  Map known;       /* the keys that were looked into, and the sites of fatal symptoms */
  bool has_copied; /* the build with sanitizers */
  uint64_t count;
};

/* One input under examination, and what a shorter one has to keep. */
typedef struct {
  Triage *triage;
  Provenance provenance;
  Bytes input;
  const Symptom *symptom; /* NULL if the sanitizers said nothing */
  Job job;                /* in the probe */
  double deadline;
  Error *error;
  bool has_failed;
} Case;

Triage *triage_new(TriageOptions options) {
  Triage *triage = memory_new(1, sizeof *triage);
  triage->options = options;
  triage->sanitized = options.sanitized ? sanitized_new(options.sanitized, options.launch) : NULL;
  crashes_recall(&triage->crashes, options.output);
  return triage;
}

void triage_free(Triage *triage) {
  if (!triage)
    return;
  sanitized_free(triage->sanitized);
  executor_stop(triage->probe);
  crashes_free(&triage->crashes);
  map_free(&triage->tries);
  map_free(&triage->known);
  free(triage);
}

const Crashes *triage_crashes(const Triage *triage) {
  return &triage->crashes;
}

uint64_t triage_count(const Triage *triage) {
  return triage->count;
}

/* After a failure, these two find nothing. */
static Symptoms run_sanitized(Case *c, SanitizedMode mode, const Bytes *input, char **log) {
  Strings logs = {0};
  if (c->triage->sanitized && !c->has_failed)
    c->has_failed = !sanitized_run(c->triage->sanitized, mode, input, 1, &logs, c->error);
  const char *text = logs.count ? logs.items[0] : "";
  Symptoms symptoms = symptoms_parse(text);
  if (log)
    *log = text_copy(text);
  strings_free(&logs);
  return symptoms;
}

static Job run_probe(Case *c, const Bytes *input) {
  Triage *triage = c->triage;
  ExecutorOptions options = {
      .launch = triage->options.launch, .executable = triage->options.probe, .fresh = true};
  const Job *job = NULL;
  if (!c->has_failed && (triage->probe || (triage->probe = executor_start(options, c->error))))
    job = executor_run_one(triage->probe, input->items, input->count, 0, c->error);
  c->has_failed = !job;
  return job ? *job : (Job){0};
}

/* What crashed the plain program still has to, as users will try that first. */
static Trial shows_the_same(void *context, const Bytes *candidate) {
  Case *c = context;
  const volatile sig_atomic_t *interrupted = c->triage->options.interrupted;
  if (c->has_failed || clock_seconds() > c->deadline || (interrupted && *interrupted))
    return TRIAL_NO_MORE;
  if (c->job.ending == ENDING_CRASHED) {
    Job job = run_probe(c, candidate);
    if (cause_key(&job) != cause_key(&c->job))
      return TRIAL_LOST;
  }
  if (!c->symptom)
    return TRIAL_KEPT;
  Symptoms symptoms = run_sanitized(c, SANITIZED_FRESH, candidate, NULL);
  bool is_kept = symptoms_find(&symptoms, c->symptom->key) &&
                 (c->symptom->is_fatal || !symptoms_fatal(&symptoms));
  symptoms_free(&symptoms);
  return is_kept ? TRIAL_KEPT : TRIAL_LOST;
}

static Bytes shorten(Case *c) {
  Bytes input = {0};
  vec_append(&input, c->input.items, c->input.count);
  /* Some programs have undefined behaviour in dozens of places. */
  const double least = 0.1, most = c->symptom && !c->symptom->is_fatal ? 1 : 3;
  double now = clock_seconds();
  c->deadline = MAX(now + least, MIN(now + most, c->provenance.deadline));
  minimise(&input, shows_the_same, c);
  return input;
}

static bool copy_sanitized(Triage *triage, const char *path, Error *error) {
  triage->has_copied =
      triage->has_copied || file_copy_executable(triage->options.sanitized, path, error);
  return triage->has_copied;
}

static void add_command(Text *text, const char *title, const TriageOptions *options,
                        const char *executable, const Bytes *input) {
  char *path =
      output_input_path(options->output, OUTPUT_CRASHES, hash_sha1(input->items, input->count).hex);
  char *command = launch_command(options->launch, executable, path);
  text_add(text, "\n%s:\n  %s\n", title, command);
  free(command);
  free(path);
}

/* Stacks end where byway's runtime called the program. */
static void add_evidence(Text *text, const char *log) {
  bool is_in_runtime = false;
  for (size_t length; *log; log += length + (log[length] == '\n')) {
    char *line = memory_copy(log, length = strcspn(log, "\n"));
    is_in_runtime = line[strspn(line, " ")] == '#' && (is_in_runtime || strstr(line, " __byway_"));
    if (!is_in_runtime)
      text_add(text, "%s\n", line);
    free(line);
  }
}

/* What follows the causes in a report. The build that its command runs is put in place. */
static char *write_details(Case *c, const Bytes *input, const char *evidence) {
  Triage *triage = c->triage;
  char *sanitized = output_path(triage->options.output, OUTPUT_SANITIZED);
  Text details = {0};
  add_evidence(&details, evidence);
  if (c->symptom && c->job.ending == ENDING_CRASHED &&
      !text_ends_with(triage->options.launch->arguments.items[0], ".c"))
    add_command(&details, "It crashes without sanitizers too", &triage->options, NULL, input);
  add_command(&details, "To repeat it", &triage->options, c->symptom ? sanitized : NULL, input);
  c->has_failed = c->has_failed || (c->symptom && !copy_sanitized(triage, sanitized, c->error));
  free(sanitized);
  return text_take(&details);
}

/* Zeroed unless the probe crashed. */
static Cause plain_cause(const Case *c) {
  return c->job.ending == ENDING_CRASHED ? cause_of(c->triage->options.probe, &c->job) : (Cause){0};
}

static void keep(Case *c, char *cause, const Bytes *input, const char *evidence) {
  Triage *triage = c->triage;
  char *details = write_details(c, input, evidence);
  Cause plain = c->symptom && c->symptom->is_fatal ? plain_cause(c) : (Cause){0};
  Crash crash = {.cause = cause,
                 .plain_cause = plain.summary,
                 .finder = c->provenance.finder,
                 .seconds = c->provenance.seconds};
  c->has_failed = c->has_failed || !crashes_add(&triage->crashes, triage->options.output, crash,
                                                input, details, c->error);
  cause_free(&plain);
  free(details);
}

/* Undefined behaviour on the line of a crash, such as a null pointer's use, is that crash. */
static bool is_new_cause(Triage *triage, const Symptom *symptom) {
  uint64_t site = hash_text(symptom->site);
  if (symptom->is_fatal && *symptom->site)
    map_add(&triage->known, site);
  return !crashes_have(&triage->crashes, symptom->cause) &&
         (symptom->is_fatal || !map_find(&triage->known, site));
}

static void pursue_symptom(Case *c, const Symptom *symptom) {
  if (!map_add(&c->triage->known, symptom->key))
    return;
  Symptoms named = run_sanitized(c, SANITIZED_SYMBOLS, &c->input, NULL);
  const Symptom *same = symptoms_find(&named, symptom->key) ?: symptom;
  if (is_new_cause(c->triage, same)) {
    c->symptom = symptom;
    c->job = run_probe(c, &c->input);
    Bytes input = shorten(c);
    char *log;
    Symptoms last = run_sanitized(c, SANITIZED_SYMBOLS, &input, &log);
    keep(c, same->cause, &input, log);
    symptoms_free(&last);
    free(log);
    vec_free(&input);
  }
  symptoms_free(&named);
}

static void pursue_in_probe(Case *c) {
  static char elusive[] = "a crash that does not come again in a fresh process";
  c->symptom = NULL;
  c->job = run_probe(c, &c->input);
  if (c->job.ending != ENDING_CRASHED) {
    if (!crashes_have(&c->triage->crashes, elusive))
      keep(c, elusive, &c->input,
           "It may need the state of earlier runs, more memory than the limit, or optimisation.\n");
  } else if (map_add(&c->triage->known, cause_key(&c->job))) {
    Cause cause = plain_cause(c);
    if (!crashes_have_plain(&c->triage->crashes, cause.summary)) {
      Bytes input = shorten(c);
      keep(c, cause.summary, &input, cause.stack);
      vec_free(&input);
    }
    cause_free(&cause);
  }
}

static bool examine(Triage *triage, const Bytes *input, bool has_crashed, Provenance provenance,
                    Error *error) {
  Case c = {.triage = triage, .provenance = provenance, .input = *input, .error = error};
  Symptoms symptoms = run_sanitized(&c, SANITIZED_FRESH, input, NULL);
  const Symptom *fatal = symptoms_fatal(&symptoms);
  vec_each (symptom, &symptoms)
    if (!fatal || symptom == fatal)
      pursue_symptom(&c, symptom);
  if (has_crashed && !fatal)
    pursue_in_probe(&c);
  symptoms_free(&symptoms);
  return !c.has_failed;
}

static void name_by_sanitizers(Case *c, Crash *crash) {
  char *log;
  Symptoms symptoms = run_sanitized(c, SANITIZED_SYMBOLS, &c->input, &log);
  c->symptom = symptoms_fatal(&symptoms);
  if (c->symptom && is_new_cause(c->triage, c->symptom)) {
    char *details = write_details(c, &c->input, log);
    Crash named = {.cause = c->symptom->cause, .plain_cause = crash->cause};
    c->has_failed = c->has_failed ||
                    !crashes_rename(crash, c->triage->options.output, named, details, c->error);
    free(details);
  }
  c->symptom = NULL;
  symptoms_free(&symptoms);
  free(log);
}

/* A crash that the program has lost, or has moved, keeps its report. */
static bool review(Triage *triage, Crash *crash, Error *error) {
  Case c = {.triage = triage, .error = error};
  char *path = output_input_path(triage->options.output, OUTPUT_CRASHES, crash->name.hex);
  if (file_read(path, &c.input, &(Error){0}) &&
      c.input.count <= triage->options.launch->limits.max_size)
    c.job = run_probe(&c, &c.input);
  Cause plain = plain_cause(&c);
  if (plain.summary && strcmp(plain.summary, crash->cause) == 0)
    name_by_sanitizers(&c, crash);
  cause_free(&plain);
  vec_free(&c.input);
  free(path);
  return !c.has_failed;
}

bool triage_review(Triage *triage, Error *error) {
  vec_each (crash, &triage->crashes)
    if (triage->sanitized && !crash->plain_cause && !review(triage, crash, error))
      return false;
  return true;
}

bool triage_examine(Triage *triage, const InputList *inputs, Provenance provenance, Error *error) {
  vec_each (input, inputs)
    if (input->count <= triage->options.launch->limits.max_size &&
        !examine(triage, input, true, provenance, error))
      return false;
  return true;
}

static bool is_worth_a_look(Triage *triage, const char *log) {
  Symptoms symptoms = symptoms_parse(log);
  bool is_worth = false;
  vec_each (symptom, &symptoms)
    if (!map_find(&triage->known, symptom->key))
      is_worth |= (*map_at(&triage->tries, symptom->key))++ < TRIES_PER_KEY;
  symptoms_free(&symptoms);
  return is_worth;
}

bool triage_screen(Triage *triage, const InputList *inputs, Provenance provenance, Error *error) {
  if (!triage->sanitized)
    return true;
  Strings logs = {0};
  bool ok =
      sanitized_run(triage->sanitized, SANITIZED_QUICK, inputs->items, inputs->count, &logs, error);
  for (size_t i = 0; ok && i < logs.count; i++)
    if (is_worth_a_look(triage, logs.items[i]))
      ok = examine(triage, &inputs->items[i], false, provenance, error);
  triage->count += inputs->count;
  strings_free(&logs);
  return ok;
}
