#include "report/faults.h"

#include "report/parts.h"
#include "report/words.h"

#include <float.h>

static const unsigned shown[] = {MEASURE_LINES, MEASURE_BRANCHES, MEASURE_RARITY, MEASURE_RARE_PATH,
                                 MEASURE_FUNCTION_PATHS};

enum { SHOWN_COUNT = COUNT_OF(shown), SWEEP_DECADES = 12 }; /* the paper's ends at 1e-10 % */

/* In percent. */
typedef struct {
  double of[SHOWN_COUNT];
} Figures;

/* For each input: what is covered once it has run, and how much of that it added. */
typedef struct {
  Figures *reached, *jumps;
} Course;

static Course follow_course(const Coverage *coverage) {
  size_t count = coverage->input_count;
  Course course = {memory_new(count + 1, sizeof(Figures)), memory_new(count + 1, sizeof(Figures))};
  for (size_t i = 0; i < SHOWN_COUNT; i++) {
    const Measure *measure = &coverage->measures.items[shown[i]];
    double *gains = measure_gains(measure, CORPUS_ALL, count, false),
           sum = measure_nothing(measure);
    for (size_t input = 0; input < count; input++) {
      bool gains_any = gains[input] != measure_nothing(measure);
      sum = measure_add(measure, sum, gains[input]);
      course.reached[input].of[i] = measure_percent(measure, sum);
      course.jumps[input].of[i] = gains_any ? measure_percent(measure, gains[input]) : 0;
    }
    free(gains);
  }
  return course;
}

static json_t *describe_figures(const Coverage *coverage, Figures figures) {
  json_t *object = json_object();
  for (size_t i = 0; i < SHOWN_COUNT; i++)
    report_set(object, coverage->measures.items[shown[i]].name, report_number(figures.of[i]));
  return object;
}

static json_t *describe_block(const Coverage *coverage, const FaultBlock *block) {
  json_t *object = report_place(block->place);
  report_set(object, "column", json_integer(block->column));
  report_set(object, "function", json_text(coverage->sites->functions.items[block->function].name));
  return object;
}

static bool is_rare(const Fault *fault, double threshold) {
  return fault->input != FAULT_UNFIRED && fault->log2_probability <= log2(threshold);
}

static json_t *describe_fault(const Coverage *coverage, const PlantedFaults *faults,
                              const Fault *fault, Course course) {
  json_t *object =
      json_pack("{sososb}", "first", describe_block(coverage, &faults->blocks.items[fault->first]),
                "second", describe_block(coverage, &faults->blocks.items[fault->second]), "fired",
                fault->input != FAULT_UNFIRED);
  if (fault->input == FAULT_UNFIRED)
    return object;
  report_set(object, "input", report_input(coverage, fault->input));
  report_set(object, "position", json_integer(fault->input + 1));
  report_set(object, "seconds", json_real(coverage_input(coverage, fault->input)->seconds));
  report_set(object, "log2_probability", report_number(fault->log2_probability));
  report_set(object, "coverage", describe_figures(coverage, course.reached[fault->input]));
  report_set(object, "jump", describe_figures(coverage, course.jumps[fault->input]));
  return object;
}

static json_t *describe_threshold(const Coverage *coverage, const PlantedFaults *faults,
                                  Course course, double threshold) {
  Figures mean = {0};
  json_int_t count = 0;
  vec_each (fault, &faults->faults) {
    for (size_t i = 0; is_rare(fault, threshold) && i < SHOWN_COUNT; i++)
      mean.of[i] += course.jumps[fault->input].of[i];
    count += is_rare(fault, threshold);
  }
  for (size_t i = 0; i < SHOWN_COUNT; i++)
    mean.of[i] /= (double)MAX(count, 1);
  return json_pack("{sfsIso}", "threshold", threshold, "faults", count, "mean_jump",
                   count ? describe_figures(coverage, mean) : json_null());
}

/* Past the paper's range, it goes on in longer steps for as long as faults are left. */
static json_t *describe_sweep(const Coverage *coverage, const PlantedFaults *faults,
                              Course course) {
  json_t *sweep = json_array();
  for (int decade = 0; decade < -DBL_MIN_10_EXP;
       decade += decade < SWEEP_DECADES ? 1 : decade / 3) {
    json_t *row = describe_threshold(coverage, faults, course, pow(10, -decade));
    if (decade > SWEEP_DECADES && !number_at(row, "faults")) {
      json_decref(row);
      break;
    }
    json_array_append_new(sweep, row);
  }
  return sweep;
}

static int compare_firings(const void *first, const void *second) {
  const Fault *a = first, *b = second;
  if (a->input != b->input)
    return a->input < b->input ? -1 : 1;
  if (a->first != b->first)
    return a->first < b->first ? -1 : 1;
  return (a->second > b->second) - (a->second < b->second);
}

json_t *report_faults(const Coverage *coverage, const PlantedFaults *faults, double threshold) {
  Course course = follow_course(coverage);
  json_t *list = json_array();
  Vec(Fault) ordered = {0};
  json_int_t fired = 0;
  vec_append(&ordered, faults->faults.items, faults->faults.count);
  vec_sort(&ordered, compare_firings);
  vec_each (fault, &ordered) {
    json_array_append_new(list, describe_fault(coverage, faults, fault, course));
    fired += fault->input != FAULT_UNFIRED;
  }
  json_t *document = json_pack(
      "{sisIsIsIsIsososo}", "format", 1, "inputs", (json_int_t)coverage->input_count, "blocks",
      (json_int_t)faults->blocks.count, "planted", (json_int_t)faults->faults.count, "fired", fired,
      "rare", describe_threshold(coverage, faults, course, threshold), "sweep",
      describe_sweep(coverage, faults, course), "faults", list);
  vec_free(&ordered);
  free(course.reached);
  free(course.jumps);
  return document;
}

static void print_titles(const Coverage *coverage, const char *format, FILE *stream) {
  for (size_t i = 0; i < SHOWN_COUNT; i++)
    fprintf(stream, format, coverage->measures.items[shown[i]].title);
}

static Phrase figure(const Coverage *coverage, const json_t *object, const char *key,
                     size_t index) {
  return word_percent(
      number_at(json_object_get(object, key), coverage->measures.items[shown[index]].name));
}

/* Faults that one input fires first share their figures, and so a row. */
static void print_firing(const Coverage *coverage, const json_t *fault, size_t count,
                         FILE *stream) {
  double log2_probability = number_at(fault, "log2_probability");
  fprintf(stream, "%6.0f %7zu", number_at(fault, "position"), count);
  if (isinf(log2_probability))
    fprintf(stream, " %8s", "no path");
  else
    fprintf(stream, " %8.1f", log2_probability);
  for (size_t i = 0; i < SHOWN_COUNT; i++)
    fprintf(stream, "%9s +%-8s", figure(coverage, fault, "coverage", i).text,
            figure(coverage, fault, "jump", i).text);
  fputc(' ', stream);
  word_print_place(stream, json_object_get(fault, "first"));
  fputs(" then ", stream);
  word_print_place(stream, json_object_get(fault, "second"));
  fputc('\n', stream);
}

static void print_threshold(const Coverage *coverage, const json_t *row, const char *remark,
                            FILE *stream) {
  if (!number_at(row, "faults"))
    return;
  fprintf(stream, "%9.3g %7.0f", number_at(row, "threshold"), number_at(row, "faults"));
  for (size_t i = 0; i < SHOWN_COUNT; i++)
    fprintf(stream, "%13s", figure(coverage, row, "mean_jump", i).text);
  fprintf(stream, "%s\n", remark);
}

void report_print_faults(const Coverage *coverage, const json_t *document, FILE *stream) {
  const json_t *faults = json_object_get(document, "faults");
  size_t fired = (size_t)number_at(document, "fired");
  fprintf(stream, "Faults: %s planted on %s input-dependent blocks, %s fired by %s\n",
          word_count(number_at(document, "planted")).text,
          word_count(number_at(document, "blocks")).text, word_count((double)fired).text,
          word_counted(number_at(document, "inputs"), "input", "inputs").text);
  if (!fired)
    return;
  fprintf(stream, "\nCoverage and its jump, as faults first fire:\n%6s %7s %8s", "Input", "Faults",
          "log2 P");
  print_titles(coverage, "    %-15s", stream);
  fputs(" First of them\n", stream);
  for (size_t first = 0, next = 0; first < fired; first = next) {
    const json_t *fault = json_array_get(faults, first);
    while (number_at(json_array_get(faults, next), "position") == number_at(fault, "position"))
      next++;
    print_firing(coverage, fault, next - first, stream);
  }
  fprintf(stream, "\nMean jump at faults whose path is at most so likely:\n%9s %7s", "P", "Faults");
  print_titles(coverage, "%13s", stream);
  fputc('\n', stream);
  const json_t *sweep = json_object_get(document, "sweep");
  for (size_t i = 0; i < json_array_size(sweep); i++) /* of equal rows, only the last */
    if (number_at(json_array_get(sweep, i), "faults") !=
        number_at(json_array_get(sweep, i + 1), "faults"))
      print_threshold(coverage, json_array_get(sweep, i), "", stream);
  print_threshold(coverage, json_object_get(document, "rare"), "  (rare, by --threshold)", stream);
}
