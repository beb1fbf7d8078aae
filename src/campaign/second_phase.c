/* The second phase: a search of the labelled program joins in, and the fuzzer is built again with
 * the labels that are left. Labels from the start would only slow the fuzzer on its way to the
 * branches. Builds are cancellable tasks, so that they can be given up when the campaign ends. */
#include "base/notify.h"
#include "campaign/internal.h"
#include "campaign/label_plan.h"
#include "campaign/task.h"
#include "labels/score.h"
#include "program/labelled.h"

void second_phase_count(Labels *labels) {
  if (!labels->party.search)
    return;
  bool *covered = program_covered_labels(labels->program, search_covered(labels->party.search));
  LabelScore score = label_score(program_labels(labels->program), covered, CRITERION_COUNT);
  labels->covered = score.covered;
  labels->count = score.total;
  free(covered);
}

void second_phase_close(Labels *labels) {
  search_free(labels->party.search);
  free(labels->wanted);
  map_free(&labels->times_taken);
  strings_free(&labels->executables);
  model_free(labels->model);
  program_close(labels->program);
}

/* Branches have levelled off when the later half of the campaign found none. */
static bool is_time(const Campaign *campaign) {
  const double least_wait = 2, build_seconds_per_outcome = 0.008;
  const SearchOptions *setting = campaign->setting;
  double seconds = campaign_seconds(campaign), limit = campaign->budget.seconds;
  double idle = seconds - campaign->last_find;
  bool has_levelled_off = idle >= MAX(least_wait, seconds / 2);
  if (campaign->options.judges_patch) /* it takes an input that gets there, if one comes soon */
    return has_levelled_off || (limit && seconds >= limit / 4) ||
           search_status(campaign->own.search).targets_reached;
  if (campaign->options.insists_on_labels)
    return has_levelled_off || (limit && seconds >= limit / 2);
  double building = 1 + build_seconds_per_outcome *
                            (double)search_status(campaign->own.search).outcome_count /
                            setting->jobs;
  return has_levelled_off && idle >= building && (!limit || limit - seconds >= 3 * building);
}

static bool open_program(void *context, Error *error) {
  Campaign *campaign = context;
  Labels *labels = &campaign->labels;
  ProgramOptions options = {.jobs = campaign->setting->jobs, .labels = campaign->options.labels};
  labels->program = program_open(campaign->setting->launch->arguments.items[0], &options, error);
  return labels->program && search_build(labels->program, &labels->executables, error);
}

static bool start_search(Campaign *campaign, Error *error) {
  Labels *labels = &campaign->labels;
  SearchOptions options = *campaign->setting;
  ModelOptions modelling = {.fixed_arguments = !launch_varies_arguments(options.launch),
                            .program = labels->program};
  options.program = labels->program;
  options.executables = &labels->executables;
  options.target_count = 0; /* these two speak of the plain program's outcomes */
  options.guided = NULL;
  options.fault_model = NULL;
  options.solves_faults = false; /* that would take two more builds */
  options.model = labels->model =
      model_new(program_module(labels->program), program_sites(labels->program), &modelling, error);
  gather_credit(campaign, FINDER_LABELS);
  return labels->model && gather_minimise(campaign, error) &&
         (labels->party.search = search_new(&options, error)) &&
         gather_searches(campaign, FINDER_LABELS, error);
}

static bool build_fuzzer(void *context, Error *error) {
  Campaign *campaign = context;
  FuzzerBuild build = campaign_fuzzer_build(&campaign->options);
  build.labels = campaign->labels.wanted;
  const char *executable = fuzzer_build(campaign->labels.program, &build, error);
  campaign->executable = executable ?: campaign->executable;
  return executable;
}

/* Has a cancellable task fill the cache, and then repeats its work from there. */
static bool prepare(Campaign *campaign, bool (*task)(void *context, Error *error)) {
  Error error;
  TaskResult result = task_run(task, rounds_tick, campaign, &error);
  if (result == TASK_DONE && !task(campaign, &error))
    result = TASK_FAILED;
  if (result == TASK_FAILED)
    notify_format(campaign->setting->notify, "going on without labels: %s", error.message);
  return result == TASK_DONE;
}

static bool label_fuzzer(Campaign *campaign, Error *error) {
  Labels *labels = &campaign->labels;
  labels->wanted =
      label_plan_choose(labels->program, labels->model, search_covered(labels->party.search));
  if (!campaign->engine ||
      !memchr(labels->wanted, true, program_labels(labels->program)->labels.count) ||
      !prepare(campaign, build_fuzzer))
    return true;
  engine_stop(campaign->engine);
  return gather_fuzzer(campaign, error) && gather_for_fuzzer(campaign, campaign->executable, error);
}

bool second_phase_consider(Campaign *campaign, Error *error) {
  Labels *labels = &campaign->labels;
  Account *accounts = campaign->balance.accounts;
  if (labels->party.search && !labels->wanted) /* a round later, when the easy ones are covered */
    return label_fuzzer(campaign, error);
  if (!campaign->options.labels || labels->was_tried || !is_time(campaign))
    return true;
  labels->was_tried = true;
  campaign->phase = PHASE_LABELLING;
  bool is_open = prepare(campaign, open_program);
  campaign->phase = is_open ? PHASE_LABELS : PHASE_FUZZING;
  accounts[SIDE_LABELS].is_active = is_open && accounts[SIDE_SEARCH].is_active;
  return !is_open || start_search(campaign, error);
}
