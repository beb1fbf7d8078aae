/* The report for a terminal. */
#include "report/report.h"

#include "report/labels.h"
#include "report/options.h"
#include "report/words.h"

enum { NAMED_LIMIT = 10, COLUMN_WIDTH = 13 };

#define each_shown_measure(measure, coverage)                                                      \
  vec_each (measure, &(coverage)->measures)                                                        \
    if (coverage_shows(coverage, measure))

static Phrase share_of(const Measure *measure, const json_t *figures) {
  return measure->kind == MEASURE_LOG2 ? word_log2_share(number_at(figures, "log2_share"))
                                       : word_percent(number_at(figures, "percent"));
}

static Phrase amount_of(const Measure *measure, double amount) {
  if (measure->kind == MEASURE_LOG2)
    return word_counted(amount, "path", "paths");
  if (measure->kind == MEASURE_SHARES)
    return word_percent(measure->total ? 100 * amount / measure->total : 0);
  return measure->kind == MEASURE_BITS ? word_counted(amount, "bit", "bits") : word_count(amount);
}

static void print_total(const Measure *measure, const json_t *document, FILE *stream) {
  const json_t *figures = json_object_get(document, measure->name);
  double covered = number_at(figures, "covered"), total = number_at(figures, "total");
  fprintf(stream, "%-12s %9s  ", measure->title, share_of(measure, figures).text);
  if (measure->kind == MEASURE_SHARES) {
    fprintf(stream, "mean RP-Coverage of %s\n", word_counted(total, "function", "functions").text);
  } else if (measure->kind == MEASURE_LOG2) {
    fprintf(stream, "%s of %s paths from ", word_count(covered).text,
            word_huge(string_at(figures, "total")).text);
    word_print(stream, string_at(document, "entry"));
    fputc('\n', stream);
  } else {
    fprintf(stream, "%s of %s\n", word_count(covered).text, amount_of(measure, total).text);
  }
}

static void print_totals(const Coverage *coverage, const json_t *document, FILE *stream) {
  fprintf(stream, "%-12s %9s\n", "Inputs", word_count(number_at(document, "inputs")).text);
  each_shown_measure(measure, coverage) print_total(measure, document, stream);
}

static void print_bits(const json_t *outcome, const char *key, FILE *stream) {
  if (isinf(number_at(outcome, key)))
    fprintf(stream, "%11s", "-");
  else
    fprintf(stream, "%11.1f", number_at(outcome, key));
}

static void print_outcomes(const json_t *outcomes, FILE *stream) {
  if (outcomes)
    fprintf(stream, "\n%-8s%-10s%11s%11s  %s\n", "Covered", "Dependent", "Model bits", "Bits",
            "Outcome");
  each_item (outcome, outcomes) {
    fprintf(stream, "%-8s%-10s", json_is_true(json_object_get(outcome, "covered")) ? "yes" : "no",
            json_is_true(json_object_get(outcome, "dependent")) ? "yes" : "no");
    print_bits(outcome, "model_bits", stream);
    print_bits(outcome, "bits", stream);
    fputs("  ", stream);
    word_print_place(stream, outcome);
    fprintf(stream, " %s in ", string_at(outcome, "side"));
    word_print(stream, string_at(outcome, "function"));
    fputc('\n', stream);
  }
}

/* Set-up code that the model takes to depend on the input can use up the depth. */
static void print_advice(const json_t *document, FILE *stream) {
  enum { MANY_INPUTS = 20 };
  const json_t *path = json_array_get(json_object_get(document, "covered_paths"), 0);
  if (number_at(document, "inputs") >= MANY_INPUTS &&
      number_at(json_object_get(document, "rare_path"), "covered") == 1 &&
      (double)json_array_size(json_object_get(path, "branches")) == number_at(document, "depth"))
    fprintf(stream,
            "%-23s All inputs agree on the first %.0f branches; --entry starts paths later.\n", "",
            number_at(document, "depth"));
}

static void print_named(const json_t *inputs, const char *title, FILE *stream) {
  size_t count = json_array_size(inputs);
  if (count)
    fprintf(stream, "\n%s:\n", title);
  for (size_t i = 0; i < MIN(count, NAMED_LIMIT); i++) {
    const char *cause = string_at(json_array_get(inputs, i), "cause");
    fputs("  ", stream);
    word_print(stream, string_at(json_array_get(inputs, i), "file"));
    fprintf(stream, *cause ? " (%s)\n" : "%s\n", cause);
  }
  if (count > NAMED_LIMIT)
    fprintf(stream, "  and %zu more, which --json names\n", count - NAMED_LIMIT);
}

static void print_heads(const Coverage *coverage, const char *first, const char *last,
                        FILE *stream) {
  fprintf(stream, "\n%-12s", first);
  each_shown_measure(measure, coverage) fprintf(stream, "%*s", COLUMN_WIDTH, measure->title);
  fprintf(stream, "  %s\n", last);
}

static void print_corpus(const Coverage *coverage, const json_t *corpus, FILE *stream) {
  fprintf(stream, "%-12s", word_count(number_at(corpus, "inputs")).text);
  each_shown_measure(measure, coverage) fprintf(
      stream, "%*s", COLUMN_WIDTH, share_of(measure, json_object_get(corpus, measure->name)).text);
  fputs("  ", stream);
  word_print(stream, string_at(corpus, "name"));
  fprintf(stream, "\n%-12s", "  it alone");
  each_shown_measure(measure, coverage) {
    double amount = number_at(json_object_get(corpus, measure->name), "exclusive");
    fprintf(stream, "%*s", COLUMN_WIDTH, amount_of(measure, amount).text);
  }
  const json_t *rarest = json_array_get(json_object_get(corpus, "exclusive_paths"), 0);
  if (rarest) {
    fprintf(stream, "  rarest: %.0f model bits, by ", 0 - number_at(rarest, "log2_probability"));
    word_print(stream, string_at(rarest, "input"));
  }
  fputc('\n', stream);
}

static void print_gain(const Coverage *coverage, const json_t *gain, FILE *stream) {
  fprintf(stream, "%-12.1f", number_at(gain, "seconds"));
  each_shown_measure(measure, coverage) {
    double amount = number_at(json_object_get(gain, "first"), measure->name);
    fprintf(stream, "%*s", COLUMN_WIDTH,
            (measure->kind == MEASURE_LOG2     ? word_log2_share(amount)
             : measure->kind == MEASURE_SHARES ? amount_of(measure, amount)
                                               : word_count(amount))
                .text);
  }
  fputs("  ", stream);
  word_print(stream, string_at(gain, "file"));
  fputc('\n', stream);
}

void report_print(const Coverage *coverage, const json_t *document, bool shows_gains,
                  FILE *stream) {
  const json_t *corpora = json_object_get(document, "corpora");
  print_totals(coverage, document, stream);
  if (coverage_shows(coverage, &coverage->measures.items[MEASURE_RARE_PATH]))
    print_advice(document, stream);
  if (json_array_size(corpora) > 1) {
    print_heads(coverage, "Inputs", "Corpus", stream);
    each_item (corpus, corpora)
      print_corpus(coverage, corpus, stream);
  }
  for (size_t i = 0; shows_gains && i < json_array_size(corpora); i++) {
    print_heads(coverage, "Seconds", "First covered by", stream);
    each_item (gain, json_object_get(json_array_get(corpora, i), "gains"))
      print_gain(coverage, gain, stream);
  }
  print_named(json_object_get(document, "crashes"), "Crashed, and counted as far as they got",
              stream);
  print_named(json_object_get(document, "hangs"), "Hung, and counted as far as they got", stream);
  print_named(json_object_get(document, "long_runs"),
              "Ran too long for all of their paths to be counted", stream);
  print_outcomes(json_object_get(document, "outcomes"), stream);
  report_print_options(document, stream);
  report_print_labels(document, stream);
  report_print_blockers(document, stream);
}
