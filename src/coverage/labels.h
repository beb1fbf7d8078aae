/* Label coverage, as one more measure of a Coverage. Labels run in a program of their own, so that
 * the other measures are the same with and without them. */
#pragma once

#include "coverage/coverage.h"
#include "labels/table.h"
#include "run/label_runner.h"

/* It must not move while it is open. A zeroed one may be closed. */
typedef struct {
  const Coverage *coverage;
  LabelTable table; /* narrowed to the functions that count; the rest belongs to the program */
  LabelRunner *runner;
  HitTable hits;
  size_t input_count; /* that have been measured */
} LabelCoverage;

/* Adds the measure "labels". `labelled` is the Coverage's program, opened with labels. */
bool label_coverage_open(LabelCoverage *labels, Coverage *coverage, Program *labelled,
                         Error *error);
void label_coverage_close(LabelCoverage *labels);

/* Runs the inputs that coverage_measure has run since the last call. */
bool label_coverage_measure(LabelCoverage *labels, Error *error);

/* For each label, whether the corpus covers it. The caller frees the result. */
bool *label_coverage_covered(const LabelCoverage *labels, uint32_t corpus);
