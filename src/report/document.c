/* The JSON document of a Coverage. */
#include "report/parts.h"

#include "report/options.h"

#include <math.h>

static json_t *count_inputs(const Coverage *coverage, uint32_t corpus) {
  json_int_t count = 0;
  for (uint32_t i = 0; i < coverage->input_count; i++)
    count += coverage_input(coverage, i)->ending != ENDING_NONE &&
             (corpus == CORPUS_ALL || coverage_input(coverage, i)->corpus == corpus);
  return json_integer(count);
}

static void add_path_counts(const Coverage *coverage, uint32_t corpus, json_t *figures) {
  json_int_t covered = 0, exclusive = 0;
  for (uint32_t path = 0; path < coverage->path_keys.count; path++) {
    covered += hits_get(&coverage->path_hits, path, corpus).count > 0;
    exclusive += hits_are_exclusive(&coverage->path_hits, path, corpus);
  }
  report_set(figures, "covered", json_integer(covered));
  if (corpus == CORPUS_ALL)
    report_set(figures, "total", json_string(census_count(coverage->census)));
  else
    report_set(figures, "exclusive", json_integer(exclusive));
}

static void add_figures(const Coverage *coverage, uint32_t corpus, json_t *object) {
  report_set(object, "inputs", count_inputs(coverage, corpus));
  vec_each (measure, &coverage->measures) {
    json_t *figures = report_share(measure, measure_covered(measure, corpus), measure->total);
    if (measure->hits == &coverage->path_hits)
      add_path_counts(coverage, corpus, figures);
    else if (corpus != CORPUS_ALL)
      report_set(figures, "exclusive", report_amount(measure, measure_exclusive(measure, corpus)));
    report_set(object, measure->name, figures);
  }
}

static json_t *describe_path(const Coverage *coverage, const Path *path) {
  json_t *branches = json_array();
  vec_each (branch, &path->branches) {
    json_t *object = report_side(coverage, branch->outcome), *calls = json_array();
    const Site *site = coverage_site_of(coverage, branch->outcome);
    for (uint32_t i = 0; i < branch->call_count; i++) {
      const CallSite *call =
          model_call_site(coverage->options.model, path->calls.items[branch->first_call + i]);
      json_array_append_new(calls, report_place((Place){call->file, call->line}));
    }
    report_set(object, "taken",
               json_boolean((branch->outcome == site->first_outcome) != site->is_switch));
    report_set(object, "covered", json_boolean(coverage_hits(coverage, branch->outcome)));
    report_set(object, "log2_probability", report_number(branch->log2_probability));
    report_set(object, "calls", calls);
    json_array_append_new(branches, object);
  }
  return json_pack("{soso}", "log2_probability", report_number(path->log2_probability), "branches",
                   branches);
}

static bool add_covered_paths(const Coverage *coverage, uint32_t corpus, size_t count,
                              json_t *object, const char *key, Error *error) {
  CoveredPaths paths = {0};
  json_t *list = json_array();
  bool ok = rarest_covered(coverage, corpus, count, &paths, error);
  vec_each (covered, &paths) {
    json_t *path = describe_path(coverage, &covered->path);
    report_set(path, "input", report_input(coverage, covered->input));
    json_array_append_new(list, path);
  }
  report_set(object, key, list);
  covered_paths_free(&paths);
  return ok;
}

static json_t *describe_uncovered_paths(const Coverage *coverage, size_t count) {
  PathList paths = rarest_uncovered(coverage, count);
  json_t *list = json_array();
  vec_each (path, &paths)
    json_array_append_new(list, describe_path(coverage, path));
  path_list_free(&paths);
  return list;
}

static bool add_corpora(const Coverage *coverage, size_t path_count, json_t *document,
                        Error *error) {
  const Strings *names = &coverage->options.corpora->names;
  json_t *list = json_array();
  report_set(document, "corpora", list);
  for (uint32_t corpus = 0; corpus < names->count; corpus++) {
    json_t *object = json_pack("{so}", "name", json_text(names->items[corpus]));
    json_t *timeline = json_array(), *gains = json_array();
    json_array_append_new(list, object);
    add_figures(coverage, corpus, object);
    report_history(coverage, corpus, timeline, gains);
    report_set(object, "timeline", timeline);
    report_set(object, "gains", gains);
    if (names->count > 1 &&
        !add_covered_paths(coverage, corpus, path_count, object, "exclusive_paths", error))
      return false;
  }
  return true;
}

static void add_troubles(const Coverage *coverage, json_t *document) {
  json_t *crashes = json_array(), *hangs = json_array(), *long_runs = json_array();
  for (uint32_t i = 0; i < coverage->input_count; i++) {
    const Input *input = coverage_input(coverage, i);
    if (input->ending == ENDING_CRASHED)
      json_array_append_new(crashes,
                            json_pack("{sosiss}", "file", report_input(coverage, i), "signal",
                                      input->code, "cause", strsignal(input->code)));
    else if (input->ending == ENDING_TIMED_OUT || input->outran_record)
      json_array_append_new(input->ending == ENDING_TIMED_OUT ? hangs : long_runs,
                            json_pack("{so}", "file", report_input(coverage, i)));
  }
  report_set(document, "crashes", crashes);
  report_set(document, "hangs", hangs);
  report_set(document, "long_runs", long_runs);
}

typedef struct {
  double covered, total;
} Sum;

static void add_to_sum(Sum *sum, double weight, uint32_t hits) {
  sum->total += weight;
  sum->covered += hits ? weight : 0;
}

static Sum *sum_lines_by_function(const Coverage *coverage) {
  Sum *sums = memory_new(coverage->sites->functions.count + 1, sizeof *sums);
  vec_each (source, &coverage->sources)
    vec_each (line, &source->lines)
      if (line->point != POINTS_NONE)
        add_to_sum(&sums[line->function], 1, coverage_hits(coverage, line->point));
  return sums;
}

/* The share of each function's intra paths that is covered. */
static double *sum_paths_by_function(const Coverage *coverage) {
  const Measure *measure = &coverage->measures.items[MEASURE_FUNCTION_PATHS];
  double *shares = memory_new(coverage->sites->functions.count + 1, sizeof *shares);
  for (size_t item = 0; item < measure->weights.count; item++)
    shares[coverage->intra_functions.items[item]] += measure->weights.items[item];
  return shares;
}

static json_t *describe_function(const Coverage *coverage, uint32_t number, Sum lines,
                                 double path_share) {
  const SiteFunction *function = &coverage->sites->functions.items[number];
  const Measure *measures = coverage->measures.items;
  json_t *object = report_place((Place){function->file, function->line});
  report_set(object, "function", json_text(function->name));
  report_set(object, "inputs",
             json_integer(coverage_hits(coverage, coverage->points.first_function + number)));
  report_set(object, "lines", report_share(&measures[MEASURE_LINES], lines.covered, lines.total));
  static const unsigned of_outcomes[] = {MEASURE_BRANCHES, MEASURE_RARITY};
  for (size_t i = 0; i < COUNT_OF(of_outcomes); i++) {
    const Measure *measure = &measures[of_outcomes[i]];
    Sum sum = {0};
    for (uint32_t outcome = function->first_outcome;
         outcome < function->first_outcome + function->outcome_count; outcome++)
      add_to_sum(&sum, measure->weights.items[outcome], coverage_hits(coverage, outcome));
    report_set(object, measure->name, report_share(measure, sum.covered, sum.total));
  }
  /* Rounded, since the last bits depend on the order in which the paths turned up. */
  double log2_share = round(log2(path_share) * 1e9) / 1e9;
  report_set(object, measures[MEASURE_RARE_PATH].name,
             isinf(coverage->function_weights[number])
                 ? json_null()
                 : report_share(&measures[MEASURE_RARE_PATH], log2_share, 0));
  return object;
}

static json_t *describe_functions(const Coverage *coverage) {
  Sum *lines = sum_lines_by_function(coverage);
  double *path_shares = sum_paths_by_function(coverage);
  json_t *list = json_array();
  for (uint32_t i = 0; i < coverage->sites->functions.count; i++)
    if (coverage_counts_function(coverage, i))
      json_array_append_new(list, describe_function(coverage, i, lines[i], path_shares[i]));
  free(lines);
  free(path_shares);
  return list;
}

json_t *report_document(const Coverage *coverage, const ReportOptions *options, Error *error) {
  const SiteFunction *entry =
      &coverage->sites->functions.items[model_entry(coverage->options.model)];
  json_t *document =
      json_pack("{sisososIsb}", "format", 1, "program", json_texts(options->command), "entry",
                json_text(entry->name), "depth", (json_int_t)coverage->options.depth,
                "keep_infeasible", coverage->options.keep_infeasible);
  add_figures(coverage, CORPUS_ALL, document);
  add_troubles(coverage, document);
  report_set(document, "by_function", describe_functions(coverage));
  report_set(
      document, "uncovered_paths",
      describe_uncovered_paths(coverage, options->omits_uncovered ? 0 : options->path_count));
  if (report_add_obstacles(coverage, options, document, error) &&
      add_covered_paths(coverage, CORPUS_ALL, options->path_count, document, "covered_paths",
                        error) &&
      add_corpora(coverage, options->path_count, document, error) &&
      report_add_options(coverage, document, error))
    return document;
  json_decref(document);
  return NULL;
}
