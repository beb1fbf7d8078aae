/* The table of a whole program's labels, and the outcomes that cover them. */
#include "program/labelled.h"

#include "labels/pack.h"
#include "program/labelling.h"

struct ProgramLabels {
  LabelTable table;
  Indices label_of_outcome;
};

typedef struct {
  Map keys;      /* of the labels that have a site */
  Map functions; /* that have a body, or were inlined into one */
} Present;

static Present find_present(const Sites *sites) {
  Present present = {0};
  uint64_t key;
  vec_each (site, &sites->sites)
    if (labelling_find_key(site->terminator, &key))
      map_add(&present.keys, key);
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

bool labelled_index(Program *program, Error *error) {
  struct ProgramLabels *labels = program->labels = memory_new(1, sizeof *labels);
  if (!load_table(program, &labels->table, error))
    return false;
  while (labels->label_of_outcome.count < program->sites->site_of_outcome.count)
    vec_push(&labels->label_of_outcome, LABEL_NONE);
  vec_each (site, &program->sites->sites) {
    uint64_t key;
    const uint32_t *index = labelling_find_key(site->terminator, &key)
                                ? map_find(&labels->table.index_by_key, key)
                                : NULL;
    if (index)
      labels->label_of_outcome.items[site->first_outcome] = *index;
  }
  return true;
}

void labelled_free(Program *program) {
  if (!program->labels)
    return;
  label_table_free(&program->labels->table);
  vec_free(&program->labels->label_of_outcome);
  free(program->labels);
}

const LabelTable *program_labels(const Program *program) {
  return program->labels ? &program->labels->table : NULL;
}

uint32_t program_label_of_outcome(const Program *program, uint32_t outcome) {
  return program->labels ? program->labels->label_of_outcome.items[outcome] : LABEL_NONE;
}

bool *program_covered_labels(const Program *program, const uint8_t *outcomes) {
  const LabelTable *table = &program->labels->table;
  bool *labels = memory_new(table->labels.count + 1, sizeof *labels);
  const Indices *label_of_outcome = &program->labels->label_of_outcome;
  for (size_t outcome = 0; outcome < label_of_outcome->count; outcome++)
    if (outcomes[outcome] && label_of_outcome->items[outcome] != LABEL_NONE)
      labels[label_of_outcome->items[outcome]] = true;
  for (size_t index = 0; index < table->labels.count; index++)
    labels[index] |= labels[table->labels.items[index].stand_in];
  return labels;
}
