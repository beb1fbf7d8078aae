#include "search/exec/confirm.h"

#include "options/packed.h"
#include "search/exec/crashes.h"
#include "search/exec/tracing.h"
#include "search/tuning.h"

#include <assert.h>

static Indices points_of(Runner *runner, const Job *job) {
  const Findings *findings = executor_findings(runner->fresh, job, runner->setting->point_count);
  uint32_t first_ignored = feedback_first_ignored(runner->shared->feedback);
  Indices points = {0};
  vec_each (finding, findings)
    if (finding->point < first_ignored)
      vec_push(&points, finding->point);
  return points;
}

static bool keep(Runner *runner, Seed seed, const Bytes *input) {
  Shared *shared = runner->shared;
  Indices targets = {0};
  uint32_t number;
  Error error;
  if (!reaching_test(shared->reaching, input, &seed.points, &targets, &error))
    control_fail(&shared->control, &error);
  seed.is_pinned = targets.count;
  SeedFate fate = seeds_add(shared->seeds, seed, input, &number, &error);
  if (fate == SEED_UNWRITTEN)
    control_fail(&shared->control, &error);
  else if (fate != SEED_REDUNDANT)
    reaching_credit(shared->reaching, &targets, number);
  if (fate == SEED_ADDED)
    schedule_note_find(shared->schedule);
  vec_free(&targets);
  return fate == SEED_ADDED;
}

static bool confirm(Runner *runner, const Bytes *input, Source source, const char *path,
                    bool is_spare) {
  const Job *job = runner_run_fresh(runner, input);
  runner->pace.reckoned += COST_OF_FORK;
  if (!job)
    return false;
  if (job_faulted(job))
    suspects_note(runner, job, input->items, true);
  if (job->ending != ENDING_EXITED || (!packed_content(input).count && source == SOURCE_SEARCH))
    return false; /* AFL++ refuses an empty seed */
  Seed seed = {.points = points_of(runner, job),
               .source = source,
               .is_spare = is_spare,
               .is_valid = job_is_valid(job),
               .seconds = control_seconds(&runner->shared->control),
               .path = path ? text_copy(path) : NULL};
  return keep(runner, seed, input);
}

bool confirm_input(Runner *runner, const Bytes *input, Source source, const char *path) {
  return confirm(runner, input, source, path, false);
}

void confirm_spare(Runner *runner, const Bytes *input) {
  confirm(runner, input, SOURCE_SEARCH, NULL, true);
}

/* After a confirmation: runs its input twice more in the probe, where it should go the same way. */
static void check_reruns(Runner *runner, const Bytes *input) {
  Shared *shared = runner->shared;
  if (runner->setting->options.launch->delivery == DELIVERY_HARNESS || shared->must_fork ||
      runner->bypasses.count ||
      (shared->reruns_checked > RERUN_FULL_CHECKS &&
       !random_one_in(&runner->random, RERUN_CHECK_ODDS)))
    return;
  const Job *fresh = executor_job(runner->fresh, 0);
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  bool is_from_snapshot = false;
  Error ignored;
  assert(!executor_count(runner->probe));
  executor_add(runner->probe, input->items, input->count);
  if (executor_add(runner->probe, input->items, input->count)) {
    area->list_all = true;
    executor_run(runner->probe, 0, &ignored);
    area->list_all = false;
    const Job *again = executor_job(runner->probe, 1);
    is_from_snapshot = again->traits & TRAIT_FROM_SNAPSHOT;
    shared->reruns_checked++;
    shared->reruns_differing += again->ending != ENDING_NONE &&
                                (again->ending != fresh->ending || again->code != fresh->code ||
                                 again->finding_count != fresh->finding_count);
  }
  executor_clear(runner->probe);
  if (shared->reruns_differing * RERUN_TOLERANCE <= shared->reruns_checked ||
      (is_from_snapshot && shared->reruns_differing < RERUN_SNAPSHOT_EVIDENCE))
    return;
  if (is_from_snapshot) {
    shared->doubts_snapshots = true;
    shared->reruns_checked = shared->reruns_differing = 0;
  } else {
    shared->must_fork = true;
  }
  runner_follow_reruns(runner);
  if (is_from_snapshot)
    check_reruns(runner, input);
}

/* A repaired input is no longer the one that the user gave. */
void confirm_repaired(Runner *runner, Bytes *input, Source source) {
  uint64_t before = hash_bytes(input->items, input->count);
  if (source == SOURCE_GIVEN && runner->bypasses.count)
    confirm_input(runner, input, source, NULL);
  tracing_repair(runner, input);
  bool is_changed = hash_bytes(input->items, input->count) != before;
  confirm_input(runner, input, is_changed ? SOURCE_SEARCH : source, NULL);
  check_reruns(runner, input);
  /* Some of what is new in it may need no option, and then belongs in the corpus that has none. */
  Bytes content = packed_content(input);
  if (runner->setting->options.launch->has_options && content.count < input->count &&
      sieve_add(&runner->shared->tried,
                hash_mix(PART_OPTIONS, hash_bytes(content.items, content.count))))
    confirm_input(runner, &content, SOURCE_SEARCH, NULL);
}
