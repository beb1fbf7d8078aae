#include "search/exec/crashes.h"

#include "base/clock.h"
#include "options/packed.h"
#include "search/exec/tracing.h"
#include "search/tuning.h"

#include <pthread.h>

struct Suspects {
  const Setting *setting;
  atomic_bool has_lacked_memory; /* some run that crashed had been refused memory */
  pthread_mutex_t lock;          /* over what follows */
  Map tries;                     /* by the key of a place where runs failed */
  Map crash_outcomes;            /* those that confirmed crashes take */
  InputList unstored;            /* for suspects_take */
  InputList put_off;             /* slow ones that there was no time for yet, the oldest first */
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
  map_free(&suspects->tries);
  input_list_free(&suspects->unstored);
  input_list_free(&suspects->put_off);
  map_free(&suspects->crash_outcomes);
  pthread_mutex_destroy(&suspects->lock);
  free(suspects);
}

/* Adds `step` to the tries at a job's place, and tells whether any were left. All hangs share one
 * place, as the probe does not say where they are. */
static bool use_tries(Suspects *suspects, const Job *job, uint32_t step) {
  pthread_mutex_lock(&suspects->lock);
  uint32_t *tries =
      map_at(&suspects->tries, job->ending == ENDING_CRASHED ? symptom_key_of_job(job) : 0);
  bool has_left = *tries < CRASH_TRIES_PER_PLACE;
  *tries = MIN(*tries + step, CRASH_TRIES_PER_PLACE);
  pthread_mutex_unlock(&suspects->lock);
  return has_left;
}

/* A crash matters more if it needs no option, so the store should hear of that. */
static bool is_first_without_options(Suspects *suspects, const Job *job) {
  pthread_mutex_lock(&suspects->lock);
  bool is_first = map_add(&suspects->tries, hash_mix(symptom_key_of_job(job), 0));
  pthread_mutex_unlock(&suspects->lock);
  return is_first;
}

/* A crash that gets to an old place in a new way may be another bug. */
void suspects_note(Runner *runner, const Job *job, const uint8_t *input, bool is_new) {
  bool is_slow = job->ending == ENDING_TIMED_OUT;
  Suspects *suspects = runner->shared->suspects;
  if (!runner->setting->options.crashes) { /* an aimed search, which has one thread */
    if (is_new)
      input_list_add(&suspects->unstored, input, job->size);
    return;
  }
  if (job->traits & TRAIT_NO_MEMORY)
    suspects->has_lacked_memory = true;
  if (runner->setting->options.launch->has_options && !is_slow && !options_size(input, job->size))
    is_new |= is_first_without_options(suspects, job);
  if (!use_tries(suspects, job, is_slow ? CRASH_TRIES_PER_PLACE : 1) && !is_new)
    return;
  Suspect suspect = {.is_slow = is_slow};
  vec_append(&suspect.input, input, job->size);
  vec_push(&runner->suspects, suspect);
}

/* Whether a crash in a fresh process takes an outcome that no seed does, nor an earlier crash. */
static bool takes_own_outcome(Runner *runner, const Job *job) {
  Suspects *suspects = runner->shared->suspects;
  const _Atomic uint8_t *covered = seeds_covered(runner->shared->seeds);
  const Findings *findings = executor_findings(runner->fresh, job, runner->setting->outcome_count);
  bool is_alone = false;
  pthread_mutex_lock(&suspects->lock);
  vec_each (finding, findings)
    is_alone |= !covered[finding->point] && runner->setting->is_branch[finding->point] &&
                map_add(&suspects->crash_outcomes, finding->point);
  pthread_mutex_unlock(&suspects->lock);
  return is_alone;
}

/* One that does not come again goes to the store too, whose sanitizers may see why. If a checksum
 * was bypassed for it, though, it never crashed the real program. */
static bool submit_crash(Runner *runner, const Suspect *suspect, Error *error) {
  CrashStore *store = runner->setting->options.crashes;
  const Job *job = runner_run_fresh(runner, &suspect->input);
  CrashHints hints = {.lacked_memory = runner->shared->suspects->has_lacked_memory};
  if (job && job->ending == ENDING_CRASHED) {
    use_tries(runner->shared->suspects, job, CRASH_TRIES_PER_PLACE);
    hints.is_other_way = takes_own_outcome(runner, job);
  } else if (runner->bypasses.count) {
    crashes_suspect(store, suspect->input.items, suspect->input.count, NULL);
    return true;
  }
  return crashes_submit(store, &suspect->input, hints, error);
}

/* A hang takes the whole time limit to confirm. */
static bool has_time_for_hang(const Runner *runner) {
  const SearchOptions *options = &runner->setting->options;
  const Control *control = &runner->shared->control;
  double allowance = 1e-3 * (double)options->launch->limits.timeout_ms;
  double share = control->is_drained ? HANG_SHARE_WHEN_DRAINED : HANG_SHARE;
  return !control->halt &&
         (options->repeatable || runner->hang_work <= allowance + share * control_seconds(control));
}

/* What it reached is new only once, so a hang that was dropped now would never be looked at. */
static void put_off(Suspects *suspects, const Bytes *input) {
  pthread_mutex_lock(&suspects->lock);
  if (suspects->put_off.count < HANGS_PUT_OFF_LIMIT)
    input_list_add(&suspects->put_off, input->items, input->count);
  pthread_mutex_unlock(&suspects->lock);
}

static void take_up_put_off(Runner *runner) {
  Suspects *suspects = runner->shared->suspects;
  InputList *waiting = &suspects->put_off;
  pthread_mutex_lock(&suspects->lock);
  if (waiting->count && has_time_for_hang(runner)) {
    vec_push(&runner->suspects, (Suspect){.input = waiting->items[0], .is_slow = true});
    memmove(waiting->items, waiting->items + 1, --waiting->count * sizeof *waiting->items);
  }
  pthread_mutex_unlock(&suspects->lock);
}

/* Returns whether the suspect was only slow. */
static bool examine(Runner *runner, Suspect *suspect) {
  if (suspect->is_slow && !has_time_for_hang(runner)) {
    put_off(runner->shared->suspects, &suspect->input);
    return false;
  }
  CrashStore *store = runner->setting->options.crashes;
  Control *control = &runner->shared->control;
  tracing_repair(runner, &suspect->input);
  double start = clock_seconds();
  bool has_ended = false;
  Error error;
  bool ok = suspect->is_slow ? crashes_try_slow(store, &suspect->input, &has_ended, &error)
                             : submit_crash(runner, suspect, &error);
  if (!ok || (!control->halt && !crashes_keep_up(store, &error)))
    control_fail(control, &error);
  runner->hang_work += suspect->is_slow ? clock_seconds() - start : 0;
  return has_ended;
}

bool suspects_settle(Runner *runner, Bytes *slow) {
  take_up_put_off(runner);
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

bool suspects_explain(Suspects *suspects, Error *error) {
  const SearchOptions *options = &suspects->setting->options;
  if (!options->crashes)
    return false;
  if (!crashes_settle(options->crashes, clock_seconds() + 1, error))
    return true;
  json_t *found = crashes_describe(options->crashes);
  const json_t *crash = json_array_get(json_object_get(found, "crashes"), 0);
  const json_t *first = crash ?: json_array_get(json_object_get(found, "hangs"), 0);
  if (first) {
    char *reports = output_path(options->output, OUTPUT_REPORTS);
    error_set(error, "'%s' %s on every input: %s", options->launch->arguments.items[0],
              crash ? "crashes" : "hangs", json_string_value(json_object_get(first, "cause")));
    error_hint(error, "The report in %s says how to repeat that.", reports);
    error_hint(error, crash ? "Check its arguments, and the memory limit that -m sets."
                            : "If it is only slow, raise -t. If it waits, check its arguments.");
    free(reports);
  }
  bool has_cause = first;
  json_decref(found);
  return has_cause;
}

InputList suspects_take(Suspects *suspects) {
  InputList taken = suspects->unstored;
  suspects->unstored = (InputList){0};
  return taken;
}
