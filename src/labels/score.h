/* Label coverage: how many of the labels that count are covered. Those that are infeasible, or that
 * the user left out, do not count. One that repeats another counts as that one does. */
#pragma once

#include "labels/table.h"

bool label_counts(const LabelTable *table, size_t index);

typedef struct {
  size_t covered, total;
} LabelScore;

/* Of one criterion, or of all if that is CRITERION_COUNT. `covered` has an entry for each label. */
LabelScore label_score(const LabelTable *table, const bool *covered, Criterion criterion);

/* The fields "covered", "total", "percent", "infeasible" and, with the same for each, "criteria".
 */
json_t *label_score_describe(const LabelTable *table, const bool *covered);
