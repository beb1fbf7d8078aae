/* Labels as plain data. A label is a predicate at a place in the source; a run covers it by
 * getting there with the predicate true. */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "labels/criteria.h"

typedef enum {
  LABEL_KEPT,
  LABEL_IMPOSSIBLE,   /* no values make the predicate true */
  LABEL_CONTRADICTED, /* none do that the conditions on the way there allow */
  LABEL_REPEATS,      /* covered exactly when `stand_in` is */
  LABEL_LEFT_OUT,     /* the user's choice */
} LabelState;

/* What a .labels file says of a label. */
typedef enum { VERDICT_UNKNOWN, VERDICT_COVERED, VERDICT_UNCOVERABLE } Verdict;

/* Its number, in labelled code and in reports, is its index in the table plus one. */
typedef struct {
  /* Hashes the file, function, criterion, expanded predicate and ordinal: stable for one compiler
   * and set of flags, whichever other labels are asked for. */
  uint64_t key;
  Criterion criterion;
  LabelState state;
  Verdict earlier;      /* from the file that the user gave */
  uint32_t stand_in;    /* the index of the label that it repeats; otherwise its own */
  uint32_t line;        /* in `file` */
  const char *file;     /* as the compiler was given it */
  const char *function; /* this and `file` belong to the table */
  char *predicate;      /* as the source spells it */
  char mutation[12];    /* such as "< to <="; empty if it stands for no mutant */
} Label;

static inline bool label_is_infeasible(const Label *label) {
  return label->state == LABEL_IMPOSSIBLE || label->state == LABEL_CONTRADICTED;
}

typedef struct {
  const char *name, *file;
  uint32_t line;
  const char *skipped; /* why it was left as it is; NULL if it was labelled */
} LabelFunction;

/* A zeroed table is empty. */
typedef struct {
  Vec(Label) labels;
  Vec(LabelFunction) functions;
  bool had_errors; /* libclang refused some of the code outside system headers */
  Strings names;
  Map name_by_hash, index_by_key;
} LabelTable;

void label_table_free(LabelTable *table);

/* A copy of `name` that lives as long as the table. Equal names share one. */
const char *label_table_name(LabelTable *table, const char *name);

uint64_t label_function_key(const char *file, const char *function);

/* Adds those of a unit's functions whose keys are `wanted`, with their labels. Those of a header
 * are added once. */
void label_table_merge(LabelTable *table, const LabelTable *unit, const Map *wanted);

/* A view of the table in which the kept labels that are not `wanted` are left out. Only its list
 * of labels is its own: release that with vec_free. */
LabelTable label_table_narrow(const LabelTable *table, const bool *wanted);

typedef struct {
  size_t total, infeasible, repeated, left_out, kept;
} LabelCounts;

/* Of one criterion, or of all if that is CRITERION_COUNT. */
LabelCounts label_table_count(const LabelTable *table, Criterion criterion);
size_t label_table_count_skipped(const LabelTable *table);

/* Why a label was pruned or left out, or NULL if it was kept. The caller frees it. */
char *label_explain(const Label *label);

/* The fields "labels", "criteria", "functions" and "skipped" of a report. */
json_t *label_table_summary(const LabelTable *table);
json_t *label_table_describe(const LabelTable *table, size_t index);
