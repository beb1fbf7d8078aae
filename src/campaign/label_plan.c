#include "campaign/label_plan.h"

#include "program/labelled.h"
#include "run/label_runner.h"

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
    Indices labels = program_labels_at(program, outcome);
    vec_each (index, &labels) {
      Criterion criterion = program_labels(program)->labels.items[*index].criterion;
      wanted[*index] |= !model || model_outcomes(model)[outcome].is_dependent ||
                        (is_dependent && (criterion == CRITERION_FC || criterion == CRITERION_SC));
    }
  }
}

bool *label_plan_choose(const Program *program, const Model *model, const uint8_t *covered) {
  size_t count = program_labels(program)->labels.count;
  bool *wanted = memory_new(count + 1, sizeof *wanted);
  vec_each (function, &program_sites(program)->functions)
    choose_in_function(program, model, function, wanted);
  bool *done = covered ? program_covered_labels(program, covered) : NULL;
  for (size_t index = 0; done && index < count; index++)
    wanted[index] &= !done[index];
  free(done);
  return wanted;
}

bool label_plan_drop_covered(Program *program, const Launch *launch, const InputFiles *files,
                             bool *wanted, Error *error) {
  LabelRunner *runner = label_runner_start(program, launch, error);
  Bytes input = {0};
  Indices labels = {0};
  bool ok = runner;
  for (size_t i = 0; ok && i < files->count; i++) {
    const Job *job = NULL;
    ok = launch_read_input(launch, files->items[i].path, &input, error) &&
         (job = label_runner_run(runner, &input, &labels, error));
    if (ok && job->ending == ENDING_EXITED)
      vec_each (label, &labels)
        wanted[*label] = false;
  }
  vec_free(&labels);
  vec_free(&input);
  label_runner_stop(runner);
  return ok;
}
