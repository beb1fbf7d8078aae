/* What some corpora cover of a program. docs/coverage.md has the definitions.
 *
 * Make a Coverage, and measure inputs as they come. At any time between, read its measures, list
 * its blockers (blockers.h) or its rarest paths (rarest.h), or report it (report/report.h). */
#pragma once

#include "coverage/approach.h"
#include "coverage/census.h"
#include "coverage/corpus.h"
#include "coverage/lines.h"
#include "coverage/measure.h"
#include "coverage/recorder.h"

/* What is pointed to must outlive the Coverage. */
typedef struct {
  Program *program;
  const Model *model;
  const Launch *launch;
  Corpora *corpora;                    /* may gain inputs, but no names */
  uint32_t depth;                      /* of paths; 0 for the default */
  bool keep_infeasible;                /* paths */
  bool only_reachable;                 /* count just the code that the model's entry can reach */
  unsigned jobs;                       /* 0 for every core */
  void (*notify)(const char *message); /* may be NULL */
} CoverageOptions;

/* Every Coverage has these measures. Others may follow them. */
enum {
  MEASURE_LINES,
  MEASURE_BRANCHES,
  MEASURE_FUNCTIONS,
  MEASURE_RARITY,
  MEASURE_RARE_PATH,
  MEASURE_FUNCTION_PATHS
};

typedef struct {
  CoverageOptions options;
  const Sites *sites;
  const ModelOutcome *outcomes;
  Points points;
  Sources sources;
  Census *census;
  RecorderOptions recorder;
  Strings executables;

  size_t input_count; /* that have been measured: the first so many of the corpora's */
  /* To add a measure, push it here, with hits that outlive the Coverage. Reports then show it
   * beside the others. The Coverage frees its weights. */
  Vec(Measure) measures;
  HitTable point_hits;     /* of a side, under its own outcome */
  Approach *approaches;    /* by side */
  HitTable path_hits;      /* of the paths that are covered, numbered as they turned up */
  Vec(uint64_t) path_keys; /* by those numbers */
  Map path_numbers;        /* from the keys, counted from 1 */

  /* The same for the intra paths of all functions. */
  HitTable intra_hits;
  Indices intra_functions;
  Map intra_numbers;
  double *function_weights; /* as census_function_weights gives them */
} Coverage;

Coverage *coverage_new(CoverageOptions options, Error *error);
void coverage_free(Coverage *coverage);

/* Runs the inputs that the corpora have gained since the last call, and notes how each ended. */
bool coverage_measure(Coverage *coverage, Error *error);

/* Whether screens show a measure. In all but small programs, one path outweighs all that a corpus
 * covers, and the whole program's RP-Coverage tells nobody anything. */
bool coverage_shows(const Coverage *coverage, const Measure *measure);

static inline Input *coverage_input(const Coverage *coverage, uint32_t number) {
  return &coverage->options.corpora->inputs.items[number];
}

/* How many inputs reach a point. */
static inline uint32_t coverage_hits(const Coverage *coverage, uint32_t point) {
  return hits_get(&coverage->point_hits, point, CORPUS_ALL).count;
}

static inline const Site *coverage_site_of(const Coverage *coverage, uint32_t outcome) {
  return &coverage->sites->sites.items[coverage->sites->site_of_outcome.items[outcome]];
}

typedef struct {
  const char *file; /* NULL for nowhere */
  uint32_t line;
} Place;

/* Of the line that an instruction is on; nowhere if it has none. */
Place coverage_place_of(const Coverage *coverage, LLVMValueRef instruction);

/* Whether an instruction is on a line that no input reaches. */
bool coverage_misses(const Coverage *coverage, LLVMValueRef instruction);

/* Whether a function, or an outcome, counts towards the totals. Of a side, only the first does. */
bool coverage_counts_function(const Coverage *coverage, uint32_t function);
bool coverage_counts_outcome(const Coverage *coverage, uint32_t outcome);

/* The point that decides whether a line is covered, or POINTS_NONE if it does not count. */
uint32_t coverage_line_point(const Coverage *coverage, const Listing *source, uint32_t number);

/* The number of the source with a site's or a function's file name, or POINTS_NONE. */
uint32_t coverage_find_source(const Coverage *coverage, const char *file);

/* A byte for each outcome, as the model takes them. The caller frees it. */
uint8_t *coverage_covered_outcomes(const Coverage *coverage);
