#include "coverage/labels.h"

#include "labels/score.h"
#include "program/labelled.h"

static LabelTable narrow_to_entry(const Coverage *coverage, const LabelTable *table) {
  Map unreachable = {0};
  for (uint32_t number = 0; number < coverage->sites->functions.count; number++) {
    const SiteFunction *function = &coverage->sites->functions.items[number];
    if (!coverage_counts_function(coverage, number))
      map_add(&unreachable, label_function_key(function->file, function->name));
  }
  bool *wanted = memory_new(table->labels.count + 1, sizeof *wanted);
  vec_each (label, &table->labels)
    wanted[label - table->labels.items] =
        !map_find(&unreachable, label_function_key(label->file, label->function));
  LabelTable narrowed = label_table_narrow(table, wanted);
  free(wanted);
  map_free(&unreachable);
  return narrowed;
}

bool label_coverage_open(LabelCoverage *labels, Coverage *coverage, Program *labelled,
                         Error *error) {
  *labels = (LabelCoverage){.coverage = coverage,
                            .table = narrow_to_entry(coverage, program_labels(labelled)),
                            .hits.corpus_count = coverage->point_hits.corpus_count};
  const LabelTable *table = &labels->table;
  Measure measure = {"labels", "Labels", MEASURE_COUNT, .hits = &labels->hits};
  vec_resize(&measure.weights, table->labels.count);
  for (size_t index = 0; index < table->labels.count; index++) {
    measure.weights.items[table->labels.items[index].stand_in] += label_counts(table, index);
    measure.total += label_counts(table, index);
  }
  vec_push(&coverage->measures, measure);
  return (labels->runner = label_runner_start(labelled, coverage->options.launch, error));
}

void label_coverage_close(LabelCoverage *labels) {
  label_runner_stop(labels->runner);
  vec_free(&labels->table.labels);
  vec_free(&labels->hits.cells);
}

bool label_coverage_measure(LabelCoverage *labels, Error *error) {
  const Coverage *coverage = labels->coverage;
  Bytes content = {0};
  Indices covered = {0};
  bool ok = true;
  while (ok && labels->input_count < coverage->input_count) {
    uint32_t number = (uint32_t)labels->input_count++;
    const Input *input = coverage_input(coverage, number);
    if (input->ending == ENDING_NONE ||
        !launch_read_input(coverage->options.launch, input->path, &content, &(Error){0}) ||
        content.count > coverage->options.launch->limits.max_size)
      continue; /* a running fuzzer has taken it away, or changed it */
    ok = label_runner_run(labels->runner, &content, &covered, error);
    vec_each (label, &covered)
      hits_add(&labels->hits, *label, input->corpus, number);
  }
  vec_free(&covered);
  vec_free(&content);
  return ok;
}

bool *label_coverage_covered(const LabelCoverage *labels, uint32_t corpus) {
  size_t count = labels->table.labels.count;
  bool *covered = memory_new(count + 1, sizeof *covered);
  for (size_t index = 0; index < count; index++)
    covered[index] =
        hits_get(&labels->hits, labels->table.labels.items[index].stand_in, corpus).count;
  return covered;
}
