#include "coverage/coverage.h"

#include <math.h>

Place coverage_place_of(const Coverage *coverage, LLVMValueRef instruction) {
  uint32_t point = points_line_of(&coverage->points, instruction);
  if (point == POINTS_NONE)
    return (Place){0};
  const CodeLine *line = points_line(&coverage->points, point);
  return (Place){coverage->sources.items[line->file].name, line->number};
}

bool coverage_misses(const Coverage *coverage, LLVMValueRef instruction) {
  uint32_t point = points_line_of(&coverage->points, instruction);
  return point != POINTS_NONE && !coverage_hits(coverage, point);
}

bool coverage_counts_function(const Coverage *coverage, uint32_t function) {
  return !coverage->options.only_reachable || model_reaches(coverage->options.model, function);
}

bool coverage_counts_outcome(const Coverage *coverage, uint32_t outcome) {
  return coverage->outcomes[outcome].side == outcome &&
         coverage_counts_function(coverage, coverage_site_of(coverage, outcome)->function);
}

uint32_t coverage_line_point(const Coverage *coverage, const Listing *source, uint32_t number) {
  uint32_t point = lines_point(source, number);
  return point != POINTS_NONE &&
                 coverage_counts_function(coverage, source->lines.items[number].function)
             ? point
             : POINTS_NONE;
}

uint32_t coverage_find_source(const Coverage *coverage, const char *file) {
  for (uint32_t i = 0; i < coverage->sources.count; i++)
    if (strcmp(coverage->sources.items[i].name, file) == 0)
      return i;
  return POINTS_NONE;
}

uint8_t *coverage_covered_outcomes(const Coverage *coverage) {
  uint32_t count = coverage->points.first_function;
  uint8_t *covered = memory_new(count + 1, 1);
  for (uint32_t outcome = 0; outcome < count; outcome++)
    covered[outcome] = coverage_hits(coverage, coverage->outcomes[outcome].side) > 0;
  return covered;
}

static void declare_measures(Coverage *coverage) {
  const HitTable *points = &coverage->point_hits;
  const Measure measures[] = {
      [MEASURE_LINES] = {"lines", "Lines", MEASURE_COUNT, .hits = points},
      [MEASURE_BRANCHES] = {"branches", "Branches", MEASURE_COUNT, .hits = points},
      [MEASURE_FUNCTIONS] = {"functions", "Functions", MEASURE_COUNT, .hits = points},
      [MEASURE_RARITY] = {"rarity", "Rarity", MEASURE_BITS, .hits = points},
      [MEASURE_RARE_PATH] = {"rare_path", "RP-Coverage", MEASURE_LOG2, &coverage->path_hits,
                             .total = census_log2_weight(coverage->census)},
      [MEASURE_FUNCTION_PATHS] = {"rare_path_by_function", "RP/function", MEASURE_SHARES,
                                  .hits = &coverage->intra_hits},
  };
  vec_append(&coverage->measures, measures, COUNT_OF(measures));
  for (size_t i = 0; i < coverage->sites->functions.count; i++)
    coverage->measures.items[MEASURE_FUNCTION_PATHS].total += !isinf(coverage->function_weights[i]);
  vec_each (measure, &coverage->measures)
    if (measure->hits == points)
      vec_resize(&measure->weights, coverage->points.count);
}

bool coverage_shows(const Coverage *coverage, const Measure *measure) {
  const double least_percent = 0.01;
  return measure != &coverage->measures.items[MEASURE_RARE_PATH] ||
         measure_percent(measure, measure_covered(measure, CORPUS_ALL)) >= least_percent;
}

static void add_weight(Coverage *coverage, unsigned measure, uint32_t point, double weight) {
  coverage->measures.items[measure].weights.items[point] += weight;
  coverage->measures.items[measure].total += weight;
}

static void weigh_points(Coverage *coverage) {
  const Points *points = &coverage->points;
  for (uint32_t outcome = 0; outcome < points->first_function; outcome++) {
    add_weight(coverage, MEASURE_BRANCHES, outcome, coverage_counts_outcome(coverage, outcome));
    add_weight(coverage, MEASURE_RARITY, outcome, coverage->outcomes[outcome].rarity);
  }
  for (uint32_t function = 0; function < coverage->sites->functions.count; function++)
    add_weight(coverage, MEASURE_FUNCTIONS, points->first_function + function,
               coverage_counts_function(coverage, function));
  vec_each (source, &coverage->sources) {
    for (uint32_t number = 1; number < source->lines.count; number++) {
      uint32_t point = coverage_line_point(coverage, source, number);
      if (point != POINTS_NONE)
        add_weight(coverage, MEASURE_LINES, point, 1);
    }
  }
}

Coverage *coverage_new(CoverageOptions options, Error *error) {
  Coverage *coverage = memory_new(1, sizeof *coverage);
  if (!program_build(options.program, (const Variant *[]){&variant_recorder}, 1,
                     &coverage->executables, error)) {
    free(coverage);
    return NULL;
  }
  options.depth = options.depth ?: PATHS_DEFAULT_DEPTH;
  coverage->options = options;
  coverage->sites = program_sites(options.program);
  coverage->outcomes = model_outcomes(options.model);
  coverage->points = points_index(coverage->sites);
  coverage->sources = lines_find(options.program, &coverage->points);
  coverage->census = census_new(options.program, options.model,
                                (PathOptions){PATHS_INTER, options.depth, options.keep_infeasible});
  coverage->function_weights = census_function_weights(coverage->census);
  coverage->recorder = (RecorderOptions){options.launch, coverage->executables.items[0],
                                         &coverage->points, options.model, options.depth};
  coverage->point_hits.corpus_count = coverage->path_hits.corpus_count =
      coverage->intra_hits.corpus_count = (uint32_t)options.corpora->names.count;
  coverage->approaches = memory_new(coverage->points.first_function + 1, sizeof(Approach));
  declare_measures(coverage);
  weigh_points(coverage);
  return coverage;
}

void coverage_free(Coverage *coverage) {
  if (!coverage)
    return;
  vec_each (measure, &coverage->measures)
    vec_free(&measure->weights);
  vec_free(&coverage->measures);
  vec_free(&coverage->point_hits.cells);
  vec_free(&coverage->path_hits.cells);
  vec_free(&coverage->path_keys);
  map_free(&coverage->path_numbers);
  vec_free(&coverage->intra_hits.cells);
  vec_free(&coverage->intra_functions);
  map_free(&coverage->intra_numbers);
  free(coverage->function_weights);
  free(coverage->approaches);
  census_free(coverage->census);
  lines_free(&coverage->sources);
  points_free(&coverage->points);
  strings_free(&coverage->executables);
  free(coverage);
}
