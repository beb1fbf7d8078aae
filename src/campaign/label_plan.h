/* Chooses the labels that are worth what they cost a fuzzer. */
#pragma once

#include "model/model.h"
#include "run/inputs.h"
#include "run/launch.h"

/* For each of a labelled program's labels, whether to keep it, as FuzzerBuild takes them. With a
 * `model`, those that the input has no say in are dropped. With `covered`, which has a byte for
 * each outcome, so are those that it covers. Either may be NULL. The caller frees the result. */
bool *label_plan_choose(const Program *program, const Model *model, const uint8_t *covered);

/* Drops from `wanted` the labels that the files cover, in runs that end normally. */
bool label_plan_drop_covered(Program *program, const Launch *launch, const InputFiles *files,
                             bool *wanted, Error *error);
