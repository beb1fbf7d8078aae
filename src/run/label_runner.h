/* Tells which labels an input covers, by running it in a fresh fork of a labelled program. */
#pragma once

#include "run/executor.h"

typedef struct LabelRunner LabelRunner;

/* Both pointers must outlive the runner. */
LabelRunner *label_runner_start(Program *program, const Launch *launch, Error *error);
void label_runner_stop(LabelRunner *runner);

/* Replaces `labels` with the index of each kept label that the run covered, however it ended. */
const Job *label_runner_run(LabelRunner *runner, const Bytes *input, Indices *labels, Error *error);
