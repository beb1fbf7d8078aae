/* A campaign's seeds as `byway cov` sees them, with a corpus for each finder. */
#pragma once

#include "blockers/blockers.h"
#include "campaign/campaign.h"
#include "report/options.h"

#define OUTPUT_HTML "report.html"

enum { SURVEY_BLOCKER_COUNT = 3 };

typedef struct {
  const Site *site; /* NULL past the last */
  const char *function;
  uint32_t behind;
  const char *reason; /* may be NULL */
} TopBlocker;

/* Its `figures` are plain values, which may be read at any time. */
typedef struct {
  bool is_known;
  double rarity_percent, log2_rare_share;
  double function_paths_percent; /* RP-Coverage, as the mean over functions */
  TopBlocker blockers[SURVEY_BLOCKER_COUNT];
  OptionBlockers option_blockers;
} Figures;

typedef struct {
  const SearchOptions *setting;
  const Model *model;
  const Finds *finds;
  size_t find_count; /* that have been looked at */
  uint32_t corpus_of[FINDER_COUNT];
  Corpora corpora;
  Coverage *coverage; /* NULL before the first update */
  Figures figures;
  double next_ranking; /* by the clock */
} Survey;

/* Builds what measuring needs, so that doing so later is quick. Free the survey in any case. */
bool survey_init(Survey *survey, const SearchOptions *setting, const Model *model,
                 const Finds *finds, Error *error);
void survey_free(Survey *survey);

/* Measures up to `count` more of the finds. */
bool survey_update(Survey *survey, size_t count, Error *error);

/* Measures the seeds that are left at the end, and writes the HTML report. `command` and
 * `run_flags` are as in ReportOptions. */
bool survey_report(Survey *survey, const Strings *command, const Strings *run_flags, Error *error);
