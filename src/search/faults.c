/* Keeps one input for each cause of a crash or a hang, with a report. */
#include "base/file.h"
#include "run/cause.h"
#include "search/checksums.h"

enum { TRIES_PER_PLACE = 4 }; /* a crash that needed earlier runs may later come by itself */

/* Adds `step` to a key's count, up to TRIES_PER_PLACE, and returns the count before. */
static uint32_t count(Search *search, uint64_t key, uint32_t step) {
  pthread_mutex_lock(&search->lock);
  uint32_t *counter = map_at(&search->faults, key), before = *counter;
  *counter = MIN(before + step, TRIES_PER_PLACE);
  pthread_mutex_unlock(&search->lock);
  return before;
}

/* A hang takes the whole time limit to confirm. */
static bool has_time_for_hang(const Worker *worker) {
  const double share = 0.05;
  const Search *search = worker->search;
  double allowance = 1e-3 * (double)search->options.launch->limits.timeout_ms;
  return worker->hang_work <= allowance + share * search_seconds(search) ||
         search->options.repeatable;
}

/* The key that counts how often a fresh process failed at the job's place. */
static uint64_t confirmed_key(const Job *job) {
  return hash_mix(cause_key(job), 1);
}

/* Tries that came to nothing must not hide a crash that gets to their place in a new way. */
static bool is_worth_examining(Search *search, const Job *job, bool is_new) {
  if (job->ending == ENDING_TIMED_OUT)
    return is_new || !count(search, ENDING_TIMED_OUT, 1);
  return !count(search, confirmed_key(job), 0) &&
         (count(search, cause_key(job), 1) < TRIES_PER_PLACE || is_new);
}

void faults_note(Worker *worker, const Job *job, const uint8_t *input, bool is_new) {
  if (!is_worth_examining(worker->search, job, is_new))
    return;
  Suspect suspect = {.is_slow = job->ending == ENDING_TIMED_OUT};
  vec_append(&suspect.input, input, job->size);
  vec_push(&worker->suspects, suspect);
}

static bool write_fault(const Search *search, const Fault *fault, const Cause *cause,
                        const Bytes *input, Error *error) {
  const Output *output = search->options.output;
  const char *folder = fault->is_hang ? OUTPUT_HANGS : OUTPUT_CRASHES;
  char *path = output_input_path(output, folder, fault->name.hex);
  char *report_name = text_format("%s/%s.txt", OUTPUT_REPORTS, fault->name.hex);
  char *command = launch_command(search->options.launch, NULL, path);
  char *report =
      text_format("%s\n%s\nTo repeat it:\n  %s\n", cause->summary, cause->stack, command);
  bool ok = output_add_input(output, folder, input, error) &&
            output_write(output, report_name, report, strlen(report), error);
  free(report);
  free(command);
  free(report_name);
  free(path);
  return ok;
}

/* Returns false if the cause is known. */
static bool add_fault(Search *search, Fault fault) {
  pthread_mutex_lock(&search->lock);
  bool is_new = map_add(&search->faults, hash_text(fault.cause));
  if (is_new) {
    fault.cause = text_copy(fault.cause);
    vec_push(&search->causes, fault);
    ++*(fault.is_hang ? &search->status.hangs : &search->status.crashes);
  }
  pthread_mutex_unlock(&search->lock);
  return is_new;
}

static void report(Search *search, const Job *job, const Bytes *input) {
  Cause cause = cause_of(search->options.executables->items[VARIANT_PROBE], job);
  Fault fault = {hash_sha1(input->items, input->count), cause.summary,
                 job->ending == ENDING_TIMED_OUT};
  Error error;
  if (search->options.withholds_crashes && !fault.is_hang) {
    add_fault(search, fault);
    pthread_mutex_lock(&search->lock);
    input_list_add(&search->withheld, input->items, input->count);
    pthread_mutex_unlock(&search->lock);
  } else if (add_fault(search, fault) && !write_fault(search, &fault, &cause, input, &error)) {
    search_fail(search, &error);
  }
  cause_free(&cause);
}

static void examine(Worker *worker, Suspect suspect) {
  Search *search = worker->search;
  Error error;
  const Job *job =
      executor_run_one(worker->fresh, suspect.input.items, suspect.input.count, 0, &error);
  if (!job) {
    search_fail(search, &error);
    return;
  }
  worker->hang_work += suspect.is_slow ? job->nanoseconds / 1e9 : 0;
  if (job_faulted(job)) {
    if (!count(search, confirmed_key(job), 1))
      report(search, job, &suspect.input);
  } else if (suspect.is_slow) {
    seeds_confirm(worker, &suspect.input, SOURCE_SEARCH);
  }
}

void faults_settle(Worker *worker) {
  while (worker->suspects.count) {
    Suspect suspect = vec_pop(&worker->suspects);
    if (!suspect.is_slow || (has_time_for_hang(worker) && !worker->search->halt)) {
      checksums_repair(worker, &suspect.input);
      examine(worker, suspect);
    }
    vec_free(&suspect.input);
  }
}

static void recall_folder(Search *search, const char *folder, bool is_hang) {
  char *path = output_path(search->options.output, folder);
  Strings names = {0};
  Error ignored;
  file_list(path, &names, &ignored);
  vec_each (name, &names) {
    char *report_path = output_report_path(search->options.output, *name);
    Strings lines = {0};
    Fault fault = {.is_hang = is_hang};
    if (strlen(*name) + 1 == sizeof fault.name.hex &&
        file_read_lines(report_path, &lines, &ignored) && lines.count) {
      memcpy(fault.name.hex, *name, sizeof fault.name.hex);
      fault.cause = lines.items[0];
      add_fault(search, fault);
    }
    if (lines.count > 1 && text_starts_with(lines.items[1], REPORT_PLAIN_CAUSE))
      count(search, hash_text(lines.items[1] + strlen(REPORT_PLAIN_CAUSE)), 1);
    strings_free(&lines);
    free(report_path);
  }
  strings_free(&names);
  free(path);
}

void faults_recall(Search *search) {
  recall_folder(search, OUTPUT_CRASHES, false);
  recall_folder(search, OUTPUT_HANGS, true);
}
