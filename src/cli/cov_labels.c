#include "cli/cov_labels.h"

#include "labels/ltest.h"
#include "report/labels.h"

#define FIELD(name) .field = offsetof(CovLabelArguments, name)

const Option cov_label_options[] = {
    {.name = "labels",
     .kind = OPTION_TEXT,
     FIELD(list),
     .value = "LIST",
     .help = "measure labels too, such as mcc,wm"},
    {.kind = OPTION_GROUP, FIELD(choice), .group = label_choice_options},
    {.name = "write-labels",
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "FILE",
     .help = "write each label's status as an LTest .labels file"},
    {0},
};

Status cov_labels_read(CovLabels *labels, const CovLabelArguments *arguments, Error *error) {
  *labels = (CovLabels){.arguments = arguments};
  if (arguments->output && !arguments->list) {
    error_set(error, "there are no labels to write\nAdd --labels LIST, such as mcc,wm.");
    return STATUS_USAGE;
  }
  return patch_verdict_read(&labels->patch, arguments->list, &arguments->choice, &labels->request,
                            &labels->choice, error);
}

void cov_labels_close(CovLabels *labels) {
  label_coverage_close(&labels->coverage);
  program_close(labels->program);
  choice_free(&labels->choice);
  patch_verdict_close(&labels->patch);
}

Status cov_labels_open(CovLabels *labels, Replay *replay, const ReplayArguments *arguments,
                       const Invocation *invocation, Error *error) {
  if (!patch_verdict_match(&labels->patch, replay->program, error))
    return STATUS_FAILED;
  if (!labels->arguments->list)
    return STATUS_DONE;
  Status status = subject_open_labelled(invocation, &arguments->model, (unsigned)arguments->jobs,
                                        &labels->request, &labels->program, error);
  if (status == STATUS_DONE &&
      !label_coverage_open(&labels->coverage, replay->coverage, labels->program, error))
    return STATUS_FAILED;
  return status;
}

bool cov_labels_measure(CovLabels *labels, Error *error) {
  return !labels->program || label_coverage_measure(&labels->coverage, error);
}

bool cov_labels_report(const CovLabels *labels, json_t *document, Error *error) {
  if (!labels->program)
    return true;
  report_add_labels(&labels->coverage, document);
  const char *path = labels->arguments->output;
  bool *covered = label_coverage_covered(&labels->coverage, CORPUS_ALL);
  bool ok = !path || ltest_write(path, &labels->coverage.table, covered, error);
  free(covered);
  return ok;
}
