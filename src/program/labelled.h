/* A program that was opened with labels (see ProgramOptions). Each kept label is then an ordinary
 * site, whose first outcome covers it, so the model, the probe and the tracer need know nothing of
 * labels. Such a program has more sites than the plain one, and its columns are not the source's.
 */
#pragma once

#include "labels/labels.h"
#include "program/program.h"

#define LABEL_NONE UINT32_MAX

/* The labels of the functions that are in the module; NULL if it was opened without labels. */
const LabelTable *program_labels(const Program *program);

/* The index of the label that an outcome covers, or LABEL_NONE. A label in a header, or in a
 * function that is always inlined, has several such outcomes. */
uint32_t program_label_of_outcome(const Program *program, uint32_t outcome);

/* For each label, whether one of the `outcomes` covers it or the label that it repeats. `outcomes`
 * has a byte for each outcome. The caller frees the result. */
bool *program_covered_labels(const Program *program, const uint8_t *outcomes);
