#include "search/exec/runner.h"

#include "search/tuning.h"

#include <assert.h>

static Executor *start(Shared *shared, size_t variant, bool fresh, Error *error) {
  const SearchOptions *options = &shared->setting.options;
  Snapshots snapshots = !setting_uses(&shared->setting, PART_SNAPSHOT) ? SNAPSHOTS_NONE
                        : options->repeatable                          ? SNAPSHOTS_BY_COUNT
                                                                       : SNAPSHOTS_BY_CLOCK;
  return executor_start((ExecutorOptions){.launch = options->launch,
                                          .executable = options->executables->items[variant],
                                          .fresh = fresh,
                                          .reruns_main = true,
                                          .snapshots = snapshots,
                                          .seen = fresh ? 0 : feedback_seen_file(shared->feedback),
                                          .halt = fresh ? NULL : &shared->control.halt},
                        error);
}

bool runner_open(Runner *runner, Shared *shared, unsigned number, Error *error) {
  const Setting *setting = &shared->setting;
  *runner = (Runner){.shared = shared,
                     .setting = setting,
                     .random = {hash_mix(setting->options.seed, number)},
                     .frontier = {.setting = setting,
                                  .seeds = shared->seeds,
                                  .feedback = shared->feedback,
                                  .reaching = shared->reaching}};
  runner->solver = solver_new((uint32_t)MIN(setting_max_size(setting), GROWTH_LIMIT),
                              random_next(&runner->random));
  runner->pace = (Pace){.setting = setting, .control = &shared->control, .solver = runner->solver};
  if (!setting->options.repeatable)
    solver_limit_time(runner->solver, Z3_LIMIT_MS);
  if (!(runner->probe = start(shared, VARIANT_PROBE, false, error)) ||
      !(runner->fresh = start(shared, VARIANT_PROBE, true, error)) ||
      !(runner->tracer = start(shared, VARIANT_TRACER, false, error)))
    return false;
  executor_channel(runner->fresh)->probe.list_all = true;
  executor_channel(runner->probe)->probe.judges_calls = setting_uses(setting, PART_CALLS);
  memset(executor_channel(runner->tracer)->trace.watched, true,
         MIN(setting->sites->sites.count, WATCH_LIMIT));
  return true;
}

void runner_close(Runner *runner) {
  assert(!runner->unconfirmed.count && !runner->suspects.count);
  executor_stop(runner->probe);
  executor_stop(runner->fresh);
  executor_stop(runner->tracer);
  solver_free(runner->solver);
  frontier_free(&runner->frontier);
  exemplars_free(&runner->exemplars);
  slow_options_free(&runner->slow_options);
  vec_free(&runner->mended);
  vec_free(&runner->unconfirmed);
  vec_free(&runner->suspects);
  trace_free(&runner->trace);
  vec_free(&runner->bypasses);
  vec_free(&runner->open_labels);
  strings_free(&runner->unmodelled);
}

void runner_catch_up(Runner *runner) {
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  checksums_list(runner->shared->checksums, &runner->bypasses);
  assert(runner->bypasses.count <= BYPASS_LIMIT);
  for (size_t i = 0; i < runner->bypasses.count; i++)
    area->bypasses[i] = runner->bypasses.items[i];
  area->bypass_count = (uint32_t)runner->bypasses.count;
  runner_follow_reruns(runner);
}

void runner_follow_reruns(Runner *runner) {
  if (runner->shared->doubts_snapshots) {
    executor_forgo_snapshots(runner->probe);
    executor_forgo_snapshots(runner->tracer);
  }
  if (runner->shared->must_fork) {
    executor_make_fresh(runner->probe);
    executor_make_fresh(runner->tracer);
  }
}

void runner_schedule(Runner *runner, Entry *entry) {
  Appraisal appraisal = {runner->pace.typical_run,
                         frontier_score_beside(&runner->frontier, &entry->new_features)};
  if (rank_is_urgent(entry->rank) && runner_use(runner, PART_PROMISE))
    frontier_list_beside(&runner->frontier, &entry->new_features, &entry->beside);
  runner->counts[entry->kept_by].uses++;
  schedule_add(runner->shared->schedule, entry, appraisal, &runner->random);
}

static void add_yield(Yield *sum, Yield more) {
  sum->runs += more.runs;
  sum->finds += more.finds;
}

void runner_count(Runner *runner, PartId maker, Yield yield) {
  runner->shared->control.runs += yield.runs;
  add_yield(&runner->counts[maker].made, yield);
  add_yield(&runner->counts[runner->credit.feedback].led_to, yield);
  if (runner->credit.stage != maker)
    add_yield(&runner->counts[runner->credit.stage].led_to, yield);
}

const Job *runner_run_fresh(Runner *runner, const Bytes *input) {
  Error error;
  const Job *job = executor_run_one(runner->fresh, input->items, input->count, 0, &error);
  if (!job)
    control_fail(&runner->shared->control, &error);
  return job;
}
