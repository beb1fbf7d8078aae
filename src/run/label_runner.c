#include "run/label_runner.h"

#include "instrument/instrument.h"
#include "program/labelled.h"

/* Not optimised: that would take longer than running any corpus does. */
static const Variant variant = {
    .name = "labels", .instrument = instrument_probe, .runtime = "libbyway-probe.a"};

struct LabelRunner {
  const Program *program;
  Strings executables;
  Executor *executor;
  Map listed;
};

LabelRunner *label_runner_start(Program *program, const Launch *launch, Error *error) {
  LabelRunner *runner = memory_new(1, sizeof *runner);
  runner->program = program;
  if (program_build(program, (const Variant *[]){&variant}, 1, &runner->executables, error))
    runner->executor = executor_start((ExecutorOptions){.launch = launch,
                                                        .executable = runner->executables.items[0],
                                                        .fresh = true},
                                      error);
  if (!runner->executor) {
    label_runner_stop(runner);
    return NULL;
  }
  executor_channel(runner->executor)->probe.list_all = true;
  return runner;
}

void label_runner_stop(LabelRunner *runner) {
  if (!runner)
    return;
  executor_stop(runner->executor);
  strings_free(&runner->executables);
  map_free(&runner->listed);
  free(runner);
}

const Job *label_runner_run(LabelRunner *runner, const Bytes *input, Indices *labels,
                            Error *error) {
  labels->count = 0;
  const Job *job = executor_run_one(runner->executor, input->items, input->count, 0, error);
  if (!job)
    return NULL;
  uint32_t outcome_count = (uint32_t)program_sites(runner->program)->site_of_outcome.count;
  const Findings *findings = executor_findings(runner->executor, job, outcome_count);
  map_clear(&runner->listed);
  vec_each (finding, findings) {
    Indices covered = program_labels_at(runner->program, finding->point);
    vec_each (label, &covered)
      if (map_add(&runner->listed, *label))
        vec_push(labels, *label);
  }
  return job;
}
