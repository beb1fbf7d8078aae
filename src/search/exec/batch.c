#include "search/exec/batch.h"

#include "options/packed.h"
#include "search/exec/crashes.h"
#include "search/exec/passes.h"
#include "search/tuning.h"

#include <assert.h>

static bool is_untried(Runner *runner, const Bytes *candidate) {
  return sieve_add(&runner->shared->tried, hash_bytes(candidate->items, candidate->count));
}

static bool add(Runner *runner, const Bytes *candidate, Origin origin, bool is_new) {
  uint32_t index = executor_count(runner->probe);
  if (!executor_add(runner->probe, candidate->items, candidate->count))
    return false;
  runner->origins[index] = origin;
  runner_count(runner, origin.maker, (Yield){.runs = is_new});
  return true;
}

bool batch_add(Runner *runner, const Bytes *candidate, Origin origin) {
  return add(runner, candidate, origin, is_untried(runner, candidate));
}

/* The candidate to run in its place, or NULL. */
static const Bytes *vet_options(Runner *runner, const Bytes *candidate, Origin origin) {
  if (packed_is_broken(candidate)) {
    if (!packed_mend(candidate, &runner->mended))
      return NULL;
    candidate = &runner->mended;
  }
  return origin.source != SOURCE_SEARCH ||
                 slow_options_admit(&runner->slow_options, &runner->pace, candidate)
             ? candidate
             : NULL;
}

void batch_offer(Runner *runner, const Bytes *candidate, Origin origin) {
  Control *control = &runner->shared->control;
  if (runner->setting->options.launch->has_options &&
      !(candidate = vet_options(runner, candidate, origin)))
    return;
  if (candidate->count > setting_max_size(runner->setting) || control->halt ||
      !is_untried(runner, candidate))
    return;
  executor_want_one_pass(runner->probe, runner->wants_one_pass && !origin.is_step);
  if (!add(runner, candidate, origin, true)) {
    batch_flush(runner);
    add(runner, candidate, origin, true); /* an empty batch has room for any input */
  }
  executor_want_one_pass(runner->probe, false);
  if (executor_count(runner->probe) >= BATCH_SIZE || control_is_out_of_runs(control))
    batch_flush(runner);
}

/* A word that a mutator put in goes into the dictionary once it has led somewhere. */
static void keep_word(Runner *runner, const Entry *entry) {
  Origin origin = entry->origin;
  bool has_paid = origin.is_keyword ? rank_is_urgent(entry->rank) || entry->rank == RANK_TABLE
                                    : rank_is_urgent(entry->rank) && entry->new_features.count;
  if (has_paid && origin.word > 1 && origin.word <= origin.focus &&
      origin.focus <= entry->input.count)
    words_add_solved(runner->shared->words, entry->input.items + origin.focus - origin.word,
                     origin.word, false);
}

static double reward_for(const Entry *entry) {
  if (!entry->new_features.count || !(entry->is_seed || rank_is_urgent(entry->rank)))
    return 0;
  return entry->is_seed ? REWARD_SEED : entry->rank == RANK_POINT ? REWARD_POINT : REWARD_PROGRESS;
}

static void admit(Runner *runner, Entry *entry) {
  assert(entry->rank != RANK_NONE);
  runner->reward += reward_for(entry);
  keep_word(runner, entry);
  runner_count(runner, entry->origin.maker, (Yield){.finds = entry->is_seed});
  if (entry->is_seed)
    vec_push(&runner->unconfirmed, entry);
  else
    runner_schedule(runner, entry);
}

/* Trimming would undo what the record is for. */
static void keep_if_record(Runner *runner, const Job *job, Origin origin) {
  PartId feedback = feedback_judge_record(runner->shared->feedback, job);
  if (feedback == PART_NONE)
    return;
  Entry entry = {.origin = origin,
                 .rank = RANK_PROGRESS,
                 .kept_by = feedback,
                 .is_valid = job_is_valid(job),
                 .is_trimmed = true,
                 .is_widest = feedback == PART_WIDEST,
                 .distance = MODEL_NONE};
  runner_schedule(runner, entry_new(entry, executor_input(runner->probe, job), job->size));
}

static void keep_if_new(Runner *runner, const Job *job, Origin origin) {
  if (!job->finding_count && !origin.is_step && !job_faulted(job))
    return;
  Feedback *feedback = runner->shared->feedback;
  const Findings *findings =
      executor_findings(runner->probe, job, runner->setting->point_count + 1);
  const uint8_t *input = executor_input(runner->probe, job);
  Entry entry = {.origin = origin,
                 .is_valid = job_is_valid(job),
                 .faults = job_faulted(job),
                 .is_trimmed = origin.source != SOURCE_SEARCH,
                 .nanoseconds = runner->setting->options.repeatable ? 0 : job->nanoseconds};
  if (job_faulted(job))
    suspects_note(runner, job, input, feedback_is_new_fault(feedback, findings));
  feedback_judge(feedback, findings, &entry);
  /* Only the user's files: what a search has made, this one or another, is trimmed already. */
  entry.is_sample = origin.source == SOURCE_GIVEN && runner->pace.is_importing &&
                    entry.rank == RANK_POINT && !entry.faults && job->size > CARVE_SHORT_ENOUGH &&
                    !packed_size(&(Bytes){(uint8_t *)input, job->size, 0}) &&
                    setting_uses(runner->setting, PART_CARVE);
  if (entry.is_seed)
    passes_note_find(runner, job);
  if (entry.rank == RANK_NONE || job->ending == ENDING_TIMED_OUT)
    vec_free(&entry.new_features);
  else
    admit(runner, entry_new(entry, input, job->size));
}

/* An error that changes no branch shows only under a sanitizer, which is too slow for every run. A
 * run whose set of edges is new is the likeliest to have one that others lack (as in SAND). */
static void sample(Runner *runner, const Job *job) {
  const SearchOptions *options = &runner->setting->options;
  if (!options->solves_faults || !options->crashes || job->finding_count || job_faulted(job) ||
      !random_one_in(&runner->random, SAMPLE_ODDS) ||
      !setting_uses(runner->setting, PART_SAMPLES) || !crashes_wants_samples(options->crashes) ||
      !sieve_add(&runner->shared->tried, hash_mix(PART_SAMPLES, job->edge_set)))
    return;
  runner->counts[PART_SAMPLES].uses++;
  crashes_sample(options->crashes, executor_input(runner->probe, job), job->size);
}

static void note_for_options(Runner *runner, const Job *job, Origin origin) {
  Bytes input = {(uint8_t *)executor_input(runner->probe, job), job->size, 0};
  slow_options_count_run(&runner->slow_options, &runner->pace, job, input.items);
  if (job->finding_count && job->ending == ENDING_EXITED)
    exemplars_consider(&runner->exemplars, packed_content(&input), job->breadth,
                       origin.source != SOURCE_SEARCH);
}

void batch_run(Runner *runner) {
  Control *control = &runner->shared->control;
  Error error;
  if (!executor_run(runner->probe, pace_quick_limit_ms(&runner->pace), &error))
    control_fail(control, &error);
  for (uint32_t i = 0; i < executor_count(runner->probe); i++) {
    const Job *job = executor_job(runner->probe, i);
    pace_count_run(&runner->pace, job);
    if (job->ending == ENDING_NONE)
      continue;
    if (runner->setting->options.launch->has_options)
      note_for_options(runner, job, runner->origins[i]);
    runner->counts[PART_SNAPSHOT].uses += (job->traits & TRAIT_FROM_SNAPSHOT) != 0;
    runner->counts[PART_CALLS].uses += (job->traits & TRAIT_STOPPED_SHORT) != 0;
    runner->counts[PART_PASSES].uses += job->ending == ENDING_CUT_SHORT;
    if (job->ending == ENDING_CUT_SHORT)
      continue;
    keep_if_record(runner, job, runner->origins[i]);
    keep_if_new(runner, job, runner->origins[i]);
    sample(runner, job);
  }
  if (control_is_out_of_runs(control))
    control->halt = true;
}

void batch_flush(Runner *runner) {
  batch_run(runner);
  executor_clear(runner->probe);
}

void batch_want(Runner *runner, const Finding *features, size_t count) {
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  uint32_t sample = (uint32_t)MIN(count, WANTED_LIMIT);
  for (uint32_t i = 0; i < sample; i++)
    area->wanted[i] = features[i * count / sample];
  area->wanted_count = sample;
}

bool batch_has_wanted(const Runner *runner, uint32_t job) {
  return job < executor_count(runner->probe) &&
         executor_job(runner->probe, job)->ending != ENDING_NONE &&
         executor_job(runner->probe, job)->kept;
}
