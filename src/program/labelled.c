/* The table of a whole program's labels, and the outcomes that cover them. */
#include "program/labelled.h"

#include "labels/pack.h"
#include "program/label_sites.h"
#include "program/labelling.h"

struct ProgramLabels {
  LabelTable table;
  Indices covered; /* by each outcome in turn */
  Indices starts;  /* of each outcome in `covered`, and one more for the end */
};

typedef struct {
  Map keys;      /* of the labels that have a site */
  Map functions; /* that have a body, or were inlined into one */
} Present;

static Present find_present(const Sites *sites) {
  Present present = {0};
  LabelMarks marks = {0};
  vec_each (site, &sites->sites) {
    label_sites_read(site->terminator, &marks);
    vec_each (mark, &marks)
      map_add(&present.keys, mark->key);
  }
  vec_free(&marks);
  vec_each (function, &sites->functions)
    map_add(&present.functions, label_function_key(function->file, function->name));
  return present;
}

static void add_unit(LabelTable *table, LabelTable *unit, Present *present) {
  vec_each (label, &unit->labels) {
    if (map_find(&present->keys, label->key))
      map_add(&present->functions, label_function_key(label->file, label->function));
    else if (label->state == LABEL_KEPT)
      label->state = LABEL_CONTRADICTED; /* clang saw that nothing leads there */
    if (label->state == LABEL_REPEATS && label_is_infeasible(&unit->labels.items[label->stand_in]))
      label->state = LABEL_CONTRADICTED;
  }
  label_table_merge(table, unit, &present->functions);
}

static bool join_tables(Program *program, LabelTable *table, Error *error) {
  Present present = find_present(program->sites);
  bool ok = sources_load(program, error);
  vec_each (unit, &program->units) {
    Record record = {0};
    LabelTable own = {0};
    if (ok && unit->frame.kind == RECORD_C)
      ok = record_unpack(&unit->frame, &record, error) &&
           labelling_table(program, &record, &own, error);
    add_unit(table, &own, &present);
    label_table_free(&own);
    record_free(&record);
  }
  map_free(&present.keys);
  map_free(&present.functions);
  return ok;
}

static bool load_table(Program *program, LabelTable *table, Error *error) {
  Bytes entry = {0};
  bool ok = cache_find(program->cache, program->key, CACHE_DATA, &entry);
  if (ok) {
    label_table_unpack(table, &entry);
  } else if (join_tables(program, table, error)) {
    entry.count = 0;
    label_table_pack(table, &entry);
    ok = cache_store(program->cache, program->key, CACHE_DATA, &entry, error);
  }
  vec_free(&entry);
  return ok;
}

static void add_outcome(struct ProgramLabels *labels, const LabelMarks *marks, uint32_t side) {
  vec_push(&labels->starts, (uint32_t)labels->covered.count);
  vec_each (mark, marks) {
    const uint32_t *index = map_find(&labels->table.index_by_key, mark->key);
    if (index && mark->sides >> side & 1)
      vec_push(&labels->covered, *index);
  }
}

bool labelled_index(Program *program, Error *error) {
  struct ProgramLabels *labels = program->labels = memory_new(1, sizeof *labels);
  if (!load_table(program, &labels->table, error))
    return false;
  LabelMarks marks = {0};
  vec_reserve(&labels->covered, 1);
  vec_each (site, &program->sites->sites) {
    label_sites_read(site->terminator, &marks);
    for (uint32_t side = 0; side < site->outcome_count; side++)
      add_outcome(labels, &marks, side);
  }
  vec_push(&labels->starts, (uint32_t)labels->covered.count);
  vec_free(&marks);
  return true;
}

void labelled_free(Program *program) {
  if (!program->labels)
    return;
  label_table_free(&program->labels->table);
  vec_free(&program->labels->covered);
  vec_free(&program->labels->starts);
  free(program->labels);
}

const LabelTable *program_labels(const Program *program) {
  return program->labels ? &program->labels->table : NULL;
}

Indices program_labels_at(const Program *program, uint32_t outcome) {
  const uint32_t *starts = program->labels->starts.items + outcome;
  return (Indices){.items = program->labels->covered.items + starts[0],
                   .count = starts[1] - starts[0]};
}

bool *program_covered_labels(const Program *program, const uint8_t *outcomes) {
  const LabelTable *table = &program->labels->table;
  bool *labels = memory_new(table->labels.count + 1, sizeof *labels);
  for (uint32_t outcome = 0; outcome < program->sites->site_of_outcome.count; outcome++) {
    Indices covered = program_labels_at(program, outcome);
    vec_each (index, &covered)
      labels[*index] |= outcomes[outcome] != 0;
  }
  for (size_t index = 0; index < table->labels.count; index++)
    labels[index] |= labels[table->labels.items[index].stand_in];
  return labels;
}
