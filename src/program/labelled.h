/* A program that was opened with labels (see ProgramOptions). Each kept label is then covered by
 * the outcomes of ordinary sites: by the first of a site of its own (Site.is_label), or else by
 * those of the branch that it restates. Such a program has more sites than the plain one, and its
 * columns are not the source's. */
#pragma once

#include "labels/labels.h"
#include "program/program.h"

/* The labels of the functions that are in the module; NULL if it was opened without labels. */
const LabelTable *program_labels(const Program *program);

/* The indices of the kept labels that an outcome covers. They belong to the program. */
Indices program_labels_at(const Program *program, uint32_t outcome);

/* For each label, whether one of the `outcomes` covers it or the label that it repeats. `outcomes`
 * has a byte for each outcome. The caller frees the result. */
bool *program_covered_labels(const Program *program, const uint8_t *outcomes);
