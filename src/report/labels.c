#include "report/labels.h"

#include "labels/score.h"
#include "report/parts.h"
#include "report/words.h"

enum { LISTED_LIMIT = 20, PREDICATE_WIDTH = 160 };

static void add_scores(const LabelCoverage *labels, uint32_t corpus, json_t *owner) {
  bool *covered = label_coverage_covered(labels, corpus);
  json_object_update_new(json_object_get(owner, "labels"),
                         label_score_describe(&labels->table, covered));
  free(covered);
}

static bool line_has_run(const Coverage *coverage, uint32_t source, uint32_t line) {
  uint32_t point =
      source == POINTS_NONE ? POINTS_NONE : lines_point(&coverage->sources.items[source], line);
  return point != POINTS_NONE && coverage_hits(coverage, point);
}

static json_t *describe_uncovered(const LabelCoverage *labels) {
  const LabelTable *table = &labels->table;
  bool *covered = label_coverage_covered(labels, CORPUS_ALL);
  json_t *list = json_array();
  const char *file = NULL;
  uint32_t source = POINTS_NONE;
  for (size_t index = 0; index < table->labels.count; index++) {
    const Label *label = &table->labels.items[index];
    if (covered[index] || !label_counts(table, index))
      continue;
    if (label->file != file)
      source = coverage_find_source(labels->coverage, file = label->file);
    json_t *object = label_table_describe(table, index);
    json_object_del(object, "state");
    json_object_del(object, "reason");
    report_set(object, "reached",
               json_boolean(line_has_run(labels->coverage, source, label->line)));
    json_array_append_new(list, object);
  }
  free(covered);
  return list;
}

void report_add_labels(const LabelCoverage *labels, json_t *document) {
  add_scores(labels, CORPUS_ALL, document);
  const json_t *corpora = json_object_get(document, "corpora");
  for (uint32_t corpus = 0; corpus < json_array_size(corpora); corpus++)
    add_scores(labels, corpus, json_array_get(corpora, corpus));
  report_set(json_object_get(document, "labels"), "uncovered", describe_uncovered(labels));
}

static void print_criteria(json_t *criteria, FILE *stream) {
  const char *name;
  json_t *score;
  if (json_object_size(criteria))
    fputs("\nLabels by criterion:\n", stream);
  json_object_foreach (criteria, name, score) {
    double covered = number_at(score, "covered"), total = number_at(score, "total");
    fprintf(stream, "  %-10s %9s  %s of %s", name, word_percent(number_at(score, "percent")).text,
            word_count(covered).text, word_count(total).text);
    if (number_at(score, "infeasible"))
      fprintf(stream, ", besides %s infeasible", word_count(number_at(score, "infeasible")).text);
    fputc('\n', stream);
  }
}

static void print_label(const json_t *label, FILE *stream) {
  const char *predicate = string_at(label, "predicate");
  size_t length = MIN(strlen(predicate), PREDICATE_WIDTH);
  while ((predicate[length] & 0xc0) == 0x80) /* inside a character */
    length++;
  char *start = memory_copy(predicate, length);
  fputs("  ", stream);
  word_print_place(stream, label);
  fprintf(stream, ": %s: ", string_at(label, "criterion"));
  word_print(stream, start);
  fputs(predicate[length] ? "...\n" : "\n", stream);
  free(start);
}

/* Those on lines that ran come first: an input need only change a value to cover them. */
static void print_uncovered(const json_t *uncovered, FILE *stream) {
  size_t count = json_array_size(uncovered), listed = 0;
  if (count)
    fprintf(stream, "\nUncovered labels, those on lines that ran first:\n");
  for (int reached = true; reached >= false; reached--) {
    each_item (label, uncovered)
      if (json_is_true(json_object_get(label, "reached")) == reached &&
          !json_object_get(label, "repeats") && listed < LISTED_LIMIT) {
        print_label(label, stream);
        listed++;
      }
  }
  if (listed < count)
    fprintf(stream, "  and %s more, which --json and --html list\n",
            word_count(count - listed).text);
}

void report_print_labels(const json_t *document, FILE *stream) {
  const json_t *labels = json_object_get(document, "labels");
  print_criteria(json_object_get(labels, "criteria"), stream);
  print_uncovered(json_object_get(labels, "uncovered"), stream);
}
