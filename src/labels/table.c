#include "labels/table.h"

#include "base/hash.h"

#include <inttypes.h>

void label_table_free(LabelTable *table) {
  vec_each (label, &table->labels)
    free(label->predicate);
  vec_free(&table->labels);
  vec_free(&table->functions);
  strings_free(&table->names);
  map_free(&table->name_by_hash);
  map_free(&table->index_by_key);
}

const char *label_table_name(LabelTable *table, const char *name) {
  uint32_t *number = map_at(&table->name_by_hash, hash_text(name));
  if (!*number) {
    strings_add(&table->names, name);
    *number = (uint32_t)table->names.count;
  }
  return table->names.items[*number - 1];
}

uint64_t label_function_key(const char *file, const char *function) {
  return hash_mix(hash_text(file), hash_text(function));
}

static void merge_functions(LabelTable *table, const LabelTable *unit, const Map *wanted) {
  Map known = {0};
  vec_each (function, &table->functions)
    map_add(&known, label_function_key(function->file, function->name));
  vec_each (function, &unit->functions) {
    uint64_t key = label_function_key(function->file, function->name);
    if (!map_find(wanted, key) || !map_add(&known, key))
      continue;
    LabelFunction copy = {label_table_name(table, function->name),
                          label_table_name(table, function->file), function->line,
                          function->skipped ? label_table_name(table, function->skipped) : NULL};
    vec_push(&table->functions, copy);
  }
  map_free(&known);
}

void label_table_merge(LabelTable *table, const LabelTable *unit, const Map *wanted) {
  merge_functions(table, unit, wanted);
  vec_each (label, &unit->labels) {
    if (map_find(&table->index_by_key, label->key) ||
        !map_find(wanted, label_function_key(label->file, label->function)))
      continue;
    *map_at(&table->index_by_key, label->key) = (uint32_t)table->labels.count;
    Label copy = *label;
    copy.stand_in = map_get(&table->index_by_key, unit->labels.items[label->stand_in].key);
    copy.file = label_table_name(table, label->file);
    copy.function = label_table_name(table, label->function);
    copy.predicate = text_copy(label->predicate);
    vec_push(&table->labels, copy);
  }
}

LabelTable label_table_narrow(const LabelTable *table, const bool *wanted) {
  LabelTable view = *table;
  view.labels.items = memory_copy(table->labels.items, table->labels.count * sizeof(Label));
  for (size_t index = 0; index < view.labels.count; index++)
    if (view.labels.items[index].state == LABEL_KEPT && !wanted[index])
      view.labels.items[index].state = LABEL_LEFT_OUT;
  return view;
}

LabelCounts label_table_count(const LabelTable *table, Criterion criterion) {
  LabelCounts counts = {0};
  vec_each (label, &table->labels) {
    if (criterion != CRITERION_COUNT && label->criterion != criterion)
      continue;
    counts.total++;
    counts.infeasible += label_is_infeasible(label);
    counts.repeated += label->state == LABEL_REPEATS;
    counts.left_out += label->state == LABEL_LEFT_OUT;
    counts.kept += label->state == LABEL_KEPT;
  }
  return counts;
}

size_t label_table_count_skipped(const LabelTable *table) {
  size_t count = 0;
  vec_each (function, &table->functions)
    count += function->skipped != NULL;
  return count;
}

char *label_explain(const Label *label) {
  switch (label->state) {
  case LABEL_IMPOSSIBLE:
    return text_copy("no values make it true");
  case LABEL_CONTRADICTED:
    return text_copy("the conditions that lead to it rule it out");
  case LABEL_REPEATS:
    return text_format("it repeats label %" PRIu32, label->stand_in + 1);
  case LABEL_LEFT_OUT:
    return text_copy("it was not chosen");
  default:
    return NULL;
  }
}

static json_t *describe_counts(LabelCounts counts) {
  return json_pack("{sI sI sI sI sI sI}", "total", (json_int_t)counts.total, "pruned",
                   (json_int_t)counts.infeasible + (json_int_t)counts.repeated, "infeasible",
                   (json_int_t)counts.infeasible, "repeated", (json_int_t)counts.repeated,
                   "left_out", (json_int_t)counts.left_out, "kept", (json_int_t)counts.kept);
}

json_t *label_table_summary(const LabelTable *table) {
  json_t *criteria = json_object(), *skipped = json_array();
  for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
    LabelCounts counts = label_table_count(table, criterion);
    if (counts.total)
      json_object_set_new(criteria, criteria_name(criterion), describe_counts(counts));
  }
  vec_each (function, &table->functions)
    if (function->skipped)
      json_array_append_new(skipped,
                            json_pack("{so so si ss}", "function", json_text(function->name),
                                      "file", json_text(function->file), "line",
                                      (int)function->line, "reason", function->skipped));
  json_int_t skipped_count = (json_int_t)json_array_size(skipped);
  return json_pack("{so so s{sI sI} so}", "labels",
                   describe_counts(label_table_count(table, CRITERION_COUNT)), "criteria", criteria,
                   "functions", "labelled", (json_int_t)table->functions.count - skipped_count,
                   "skipped", skipped_count, "skipped", skipped);
}

json_t *label_table_describe(const LabelTable *table, size_t index) {
  static const char *const states[] = {"kept", "infeasible", "infeasible", "repeated", "left_out"};
  const Label *label = &table->labels.items[index];
  char *reason = label_explain(label);
  json_t *value = json_pack(
      "{sI so ss so si so so ss* ss ss*}", "id", (json_int_t)index + 1, "key",
      json_sprintf("%016" PRIx64, label->key), "criterion", criteria_name(label->criterion), "file",
      json_text(label->file), "line", (int)label->line, "function", json_text(label->function),
      "predicate", json_text(label->predicate), "mutation",
      *label->mutation ? label->mutation : NULL, "state", states[label->state], "reason", reason);
  if (label->state == LABEL_REPEATS)
    json_object_set_new(value, "repeats", json_integer(label->stand_in + 1));
  free(reason);
  return value;
}
