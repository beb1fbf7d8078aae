#include "search/exec/crashes.h"

#include "base/file.h"
#include "run/cause.h"
#include "search/exec/tracing.h"
#include "search/tuning.h"

#include <pthread.h>

typedef struct {
  Sha1 name;
  char *cause;
  bool is_hang;
} Crash;

struct Suspects {
  const Setting *setting;
  pthread_mutex_t lock; /* over what follows */
  Map counts;           /* the ways of crashing and hanging that were looked into */
  Vec(Crash) causes;
  InputList withheld;
};

Suspects *suspects_new(const Setting *setting) {
  Suspects *suspects = memory_new(1, sizeof *suspects);
  suspects->setting = setting;
  pthread_mutex_init(&suspects->lock, NULL);
  return suspects;
}

void suspects_free(Suspects *suspects) {
  if (!suspects)
    return;
  map_free(&suspects->counts);
  vec_each (crash, &suspects->causes)
    free(crash->cause);
  vec_free(&suspects->causes);
  input_list_free(&suspects->withheld);
  pthread_mutex_destroy(&suspects->lock);
  free(suspects);
}

/* Adds `step` to a key's count, up to CRASH_TRIES_PER_PLACE, and returns the count before. */
static uint32_t count(Suspects *suspects, uint64_t key, uint32_t step) {
  pthread_mutex_lock(&suspects->lock);
  uint32_t *counter = map_at(&suspects->counts, key), before = *counter;
  *counter = MIN(before + step, CRASH_TRIES_PER_PLACE);
  pthread_mutex_unlock(&suspects->lock);
  return before;
}

/* The key that counts how often a fresh process failed at the job's place. */
static uint64_t confirmed_key(const Job *job) {
  return hash_mix(cause_key(job), 1);
}

/* Tries that came to nothing must not hide a crash that gets to their place in a new way. */
static bool is_worth_examining(Suspects *suspects, const Job *job, bool is_new) {
  if (job->ending == ENDING_TIMED_OUT)
    return is_new || !count(suspects, ENDING_TIMED_OUT, 1);
  return !count(suspects, confirmed_key(job), 0) &&
         (count(suspects, cause_key(job), 1) < CRASH_TRIES_PER_PLACE || is_new);
}

void suspects_note(Runner *runner, const Job *job, const uint8_t *input, bool is_new) {
  if (!runner->setting->options.output && is_new) /* an aimed search, which has one thread */
    input_list_add(&runner->shared->suspects->withheld, input, job->size);
  if (!runner->setting->options.output ||
      !is_worth_examining(runner->shared->suspects, job, is_new))
    return;
  Suspect suspect = {.is_slow = job->ending == ENDING_TIMED_OUT};
  vec_append(&suspect.input, input, job->size);
  vec_push(&runner->suspects, suspect);
}

static bool write_crash(const SearchOptions *options, const Crash *crash, const Cause *cause,
                        const Bytes *input, Error *error) {
  const char *folder = crash->is_hang ? OUTPUT_HANGS : OUTPUT_CRASHES;
  char *path = output_input_path(options->output, folder, crash->name.hex);
  char *report_name = text_format("%s/%s.txt", OUTPUT_REPORTS, crash->name.hex);
  char *command = launch_command(options->launch, NULL, path);
  char *report =
      text_format("%s\n%s\nTo repeat it:\n  %s\n", cause->summary, cause->stack, command);
  bool ok = output_add_input(options->output, folder, input, error) &&
            output_write(options->output, report_name, report, strlen(report), error);
  free(report);
  free(command);
  free(report_name);
  free(path);
  return ok;
}

/* Returns false if the cause is known. */
static bool add_cause(Suspects *suspects, Crash crash) {
  pthread_mutex_lock(&suspects->lock);
  bool is_new = map_add(&suspects->counts, hash_text(crash.cause));
  if (is_new) {
    crash.cause = text_copy(crash.cause);
    vec_push(&suspects->causes, crash);
  }
  pthread_mutex_unlock(&suspects->lock);
  return is_new;
}

static void report(Runner *runner, const Job *job, const Bytes *input) {
  Suspects *suspects = runner->shared->suspects;
  const SearchOptions *options = &runner->setting->options;
  Cause cause = cause_of(options->executables->items[VARIANT_PROBE], job);
  Crash crash = {hash_sha1(input->items, input->count), cause.summary,
                 job->ending == ENDING_TIMED_OUT};
  Error error;
  if (options->withholds_crashes && !crash.is_hang) {
    add_cause(suspects, crash);
    pthread_mutex_lock(&suspects->lock);
    input_list_add(&suspects->withheld, input->items, input->count);
    pthread_mutex_unlock(&suspects->lock);
  } else if (add_cause(suspects, crash) && !write_crash(options, &crash, &cause, input, &error)) {
    control_fail(&runner->shared->control, &error);
  }
  cause_free(&cause);
}

/* A hang takes the whole time limit to confirm. */
static bool has_time_for_hang(const Runner *runner) {
  const SearchOptions *options = &runner->setting->options;
  const Control *control = &runner->shared->control;
  double allowance = 1e-3 * (double)options->launch->limits.timeout_ms;
  return !control->halt && (options->repeatable ||
                            runner->hang_work <= allowance + HANG_SHARE * control_seconds(control));
}

/* Returns whether the suspect was only slow. */
static bool examine(Runner *runner, Suspect *suspect) {
  if (suspect->is_slow && !has_time_for_hang(runner))
    return false;
  tracing_repair(runner, &suspect->input);
  const Job *job = runner_run_fresh(runner, &suspect->input);
  if (!job)
    return false;
  runner->hang_work += suspect->is_slow ? job->nanoseconds / 1e9 : 0;
  if (job_faulted(job) && !count(runner->shared->suspects, confirmed_key(job), 1))
    report(runner, job, &suspect->input);
  return suspect->is_slow && !job_faulted(job);
}

bool suspects_settle(Runner *runner, Bytes *slow) {
  while (runner->suspects.count) {
    Suspect suspect = vec_pop(&runner->suspects);
    if (examine(runner, &suspect)) {
      *slow = suspect.input;
      return true;
    }
    vec_free(&suspect.input);
  }
  return false;
}

static void recall_folder(Suspects *suspects, const char *folder, bool is_hang) {
  const Output *output = suspects->setting->options.output;
  char *path = output_path(output, folder);
  Strings names = {0};
  Error ignored;
  file_list(path, &names, &ignored);
  vec_each (name, &names) {
    char *report_path = output_report_path(output, *name);
    Strings lines = {0};
    Crash crash = {.is_hang = is_hang};
    if (strlen(*name) + 1 == sizeof crash.name.hex &&
        file_read_lines(report_path, &lines, &ignored) && lines.count) {
      memcpy(crash.name.hex, *name, sizeof crash.name.hex);
      crash.cause = lines.items[0];
      add_cause(suspects, crash);
    }
    if (lines.count > 1 && text_starts_with(lines.items[1], REPORT_PLAIN_CAUSE))
      count(suspects, hash_text(lines.items[1] + strlen(REPORT_PLAIN_CAUSE)), 1);
    strings_free(&lines);
    free(report_path);
  }
  strings_free(&names);
  free(path);
}

void suspects_recall(Suspects *suspects) {
  recall_folder(suspects, OUTPUT_CRASHES, false);
  recall_folder(suspects, OUTPUT_HANGS, true);
}

size_t suspects_count(Suspects *suspects, bool hangs) {
  size_t total = 0;
  pthread_mutex_lock(&suspects->lock);
  vec_each (crash, &suspects->causes)
    total += crash->is_hang == hangs;
  pthread_mutex_unlock(&suspects->lock);
  return total;
}

json_t *suspects_describe(const Suspects *suspects, bool hangs) {
  json_t *list = json_array();
  vec_each (crash, &suspects->causes)
    if (crash->is_hang == hangs)
      json_array_append_new(
          list, json_pack("{ss so}", "name", crash->name.hex, "cause", json_text(crash->cause)));
  return list;
}

bool suspects_explain(Suspects *suspects, Error *error) {
  const SearchOptions *options = &suspects->setting->options;
  pthread_mutex_lock(&suspects->lock);
  Crash crash = suspects->causes.count ? suspects->causes.items[0] : (Crash){0};
  pthread_mutex_unlock(&suspects->lock);
  if (!crash.cause)
    return false;
  char *reports = output_path(options->output, OUTPUT_REPORTS);
  error_set(error, "'%s' %s on every input: %s", options->launch->arguments.items[0],
            crash.is_hang ? "hangs" : "crashes", crash.cause);
  error_hint(error, "The report in %s says how to repeat that.", reports);
  error_hint(error, crash.is_hang
                        ? "If it is only slow, raise -t. If it waits, check its arguments."
                        : "Check its arguments, and the memory limit that -m sets.");
  free(reports);
  return true;
}

InputList suspects_take(Suspects *suspects) {
  InputList taken = suspects->withheld;
  suspects->withheld = (InputList){0};
  return taken;
}
