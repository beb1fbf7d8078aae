#include "rarity/runner.h"

#include "base/map.h"
#include "run/variants.h"

static void find_alike(Runner *runner, const Sites *sites) {
  Map first_of_block = {0}; /* counted from 1 */
  vec_each (site, &sites->sites) {
    for (uint32_t i = 0; i < site->outcome_count; i++) {
      uint32_t *first =
          map_at(&first_of_block, map_pointer_key(LLVMGetSuccessor(site->terminator, i)));
      if (*first <= site->first_outcome)
        *first = site->first_outcome + i + 1;
      vec_push(&runner->first_alike, *first - 1);
    }
  }
  map_free(&first_of_block);
}

static Executor *start_probe(const Runner *runner, const Launch *launch, bool fresh, Error *error) {
  return executor_start((ExecutorOptions){.launch = launch,
                                          .executable = runner->executables.items[0],
                                          .fresh = fresh,
                                          .reruns_main = true},
                        error);
}

bool runner_start(Runner *runner, Program *program, const Launch *launch, Error *error) {
  *runner = (Runner){.reading = 1};
  find_alike(runner, program_sites(program));
  vec_resize(&runner->read, runner->first_alike.count);
  return program_build(program, (const Variant *[]){&variant_probe}, 1, &runner->executables,
                       error) &&
         (runner->persistent = start_probe(runner, launch, false, error)) &&
         (runner->fresh = start_probe(runner, launch, true, error));
}

void runner_stop(Runner *runner) {
  executor_stop(runner->persistent);
  executor_stop(runner->fresh);
  strings_free(&runner->executables);
  vec_free(&runner->first_alike);
  vec_free(&runner->taken);
  vec_free(&runner->read);
}

void runner_begin(Runner *runner, RunMode mode) {
  runner->mode = mode;
  runner->batch = mode.fresh ? runner->fresh : runner->persistent;
  executor_clear(runner->batch);
}

bool runner_add(Runner *runner, const Bytes *input) {
  return executor_count(runner->batch) < RUNNER_BATCH_LIMIT &&
         executor_add(runner->batch, input->items, input->count);
}

uint32_t runner_run(Runner *runner) {
  executor_channel(runner->batch)->probe.list_all = true;
  if (!runner->has_failed && executor_count(runner->batch))
    runner->has_failed = !executor_run(runner->batch, runner->mode.cpu_limit_ms, &runner->error);
  return executor_count(runner->batch);
}

const Job *runner_read(Runner *runner, uint32_t index) {
  const Job *job = executor_job(runner->batch, index);
  runner->reading++;
  runner->taken.count = 0;
  if (job->ending == ENDING_NONE || job->ending == ENDING_TIMED_OUT)
    return job;
  const Findings *findings = executor_findings(runner->batch, job, (uint32_t)runner->read.count);
  vec_each (finding, findings) {
    uint32_t outcome = runner->first_alike.items[finding->point];
    if (!runner_took(runner, outcome))
      vec_push(&runner->taken, outcome);
    runner->read.items[outcome] = runner->reading;
  }
  return job;
}

const Job *runner_run_one(Runner *runner, RunMode mode, const Bytes *input) {
  runner_begin(runner, mode);
  runner_add(runner, input);
  runner_run(runner);
  return runner_read(runner, 0);
}

bool runner_check(const Runner *runner, Error *error) {
  if (runner->has_failed)
    *error = runner->error;
  return !runner->has_failed;
}
