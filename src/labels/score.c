#include "labels/score.h"

bool label_counts(const LabelTable *table, size_t index) {
  const Label *label = &table->labels.items[index];
  return table->labels.items[label->stand_in].state == LABEL_KEPT;
}

LabelScore label_score(const LabelTable *table, const bool *covered, Criterion criterion) {
  LabelScore score = {0};
  for (size_t index = 0; index < table->labels.count; index++) {
    if (label_counts(table, index) &&
        (criterion == CRITERION_COUNT || table->labels.items[index].criterion == criterion)) {
      score.total++;
      score.covered += covered[index];
    }
  }
  return score;
}

static json_t *describe(const LabelTable *table, const bool *covered, Criterion criterion) {
  LabelScore score = label_score(table, covered, criterion);
  return json_pack("{sI sI sf sI}", "covered", (json_int_t)score.covered, "total",
                   (json_int_t)score.total, "percent",
                   score.total ? 100.0 * score.covered / score.total : 100, "infeasible",
                   (json_int_t)label_table_count(table, criterion).infeasible);
}

json_t *label_score_describe(const LabelTable *table, const bool *covered) {
  json_t *value = describe(table, covered, CRITERION_COUNT), *criteria = json_object();
  for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
    if (label_table_count(table, criterion).total)
      json_object_set_new(criteria, criteria_name(criterion), describe(table, covered, criterion));
  json_object_set_new(value, "criteria", criteria);
  return value;
}
