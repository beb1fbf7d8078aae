/* What --labels and --diff add to `byway cov`. Without those, none of these does anything. */
#pragma once

#include "cli/cov_replay.h"
#include "cli/patch_verdict.h"
#include "coverage/labels.h"

typedef struct {
  const char *list, *output;
  LabelChoiceArguments choice;
} CovLabelArguments;

/* The rows of an OPTION_GROUP that fills a CovLabelArguments. */
extern const Option cov_label_options[];

typedef struct {
  const CovLabelArguments *arguments;
  LabelRequest request;
  LabelChoice choice;
  PatchVerdict patch;
  Program *program;
  LabelCoverage coverage;
} CovLabels;

/* Checks the options. Whatever the result, call cov_labels_close after. */
Status cov_labels_read(CovLabels *labels, const CovLabelArguments *arguments, Error *error);
void cov_labels_close(CovLabels *labels);

/* Builds the labelled program, and adds its measure to the replay's. */
Status cov_labels_open(CovLabels *labels, Replay *replay, const ReplayArguments *arguments,
                       const Invocation *invocation, Error *error);

bool cov_labels_measure(CovLabels *labels, Error *error);

/* Adds to the document, and writes the .labels file. */
bool cov_labels_report(const CovLabels *labels, json_t *document, Error *error);
