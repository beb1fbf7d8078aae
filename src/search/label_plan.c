#include "search/label_plan.h"

#include "base/file.h"
#include "program/labelled.h"
#include "run/executor.h"
#include "run/variants.h"

static bool has_dependent_outcome(const Model *model, const SiteFunction *function) {
  for (uint32_t i = 0; i < function->outcome_count; i++)
    if (model_outcomes(model)[function->first_outcome + i].is_dependent)
      return true;
  return false;
}

/* The labels of fc and sc have no predicate, so they go by their function. */
static void choose_in_function(const Program *program, const Model *model,
                               const SiteFunction *function, bool *wanted) {
  bool is_dependent = model && has_dependent_outcome(model, function);
  for (uint32_t i = 0; i < function->outcome_count; i++) {
    uint32_t outcome = function->first_outcome + i;
    uint32_t index = program_label_of_outcome(program, outcome);
    if (index == LABEL_NONE)
      continue;
    Criterion criterion = program_labels(program)->labels.items[index].criterion;
    wanted[index] |= !model || model_outcomes(model)[outcome].is_dependent ||
                     (is_dependent && (criterion == CRITERION_FC || criterion == CRITERION_SC));
  }
}

bool *label_plan_choose(const Program *program, const Model *model, const uint8_t *covered) {
  const Sites *sites = program_sites(program);
  bool *wanted = memory_new(program_labels(program)->labels.count + 1, sizeof *wanted);
  vec_each (function, &sites->functions)
    choose_in_function(program, model, function, wanted);
  for (uint32_t outcome = 0; covered && outcome < sites->site_of_outcome.count; outcome++)
    if (covered[outcome] && program_label_of_outcome(program, outcome) != LABEL_NONE)
      wanted[program_label_of_outcome(program, outcome)] = false;
  return wanted;
}

static bool run_file(Executor *executor, const InputFile *file, uint8_t *covered, uint32_t count,
                     Error *error) {
  Bytes input = {0};
  const Job *job = file_read(file->path, &input, error)
                       ? executor_run_one(executor, input.items, input.count, 0, error)
                       : NULL;
  vec_free(&input);
  if (job && job->ending == ENDING_EXITED) {
    const Findings *findings = executor_findings(executor, job, count);
    vec_each (finding, findings)
      covered[finding->point] = true;
  }
  return job;
}

uint8_t *label_plan_run(Program *program, const Launch *launch, const InputFiles *files,
                        Error *error) {
  Strings paths = {0};
  Executor *executor = NULL;
  if (program_build(program, &(const Variant *){&variant_probe}, 1, &paths, error))
    executor = executor_start(
        (ExecutorOptions){.launch = launch, .executable = paths.items[0], .fresh = true}, error);
  uint32_t count = (uint32_t)program_sites(program)->site_of_outcome.count;
  uint8_t *covered = memory_new(count + 1, sizeof *covered);
  bool ok = executor;
  if (ok)
    executor_channel(executor)->probe.list_all = true;
  vec_each (file, files)
    ok = ok && run_file(executor, file, covered, count, error);
  executor_stop(executor);
  strings_free(&paths);
  if (ok)
    return covered;
  free(covered);
  return NULL;
}
