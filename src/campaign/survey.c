#include "campaign/survey.h"

#include "base/clock.h"
#include "report/report.h"

bool survey_init(Survey *survey, const SearchOptions *setting, const Model *model,
                 const Finds *finds, Error *error) {
  *survey = (Survey){.setting = setting, .model = model, .finds = finds};
  Strings executables = {0};
  bool ok = program_build(setting->program, (const Variant *[]){&variant_recorder}, 1, &executables,
                          error);
  strings_free(&executables);
  return ok;
}

void survey_free(Survey *survey) {
  if (survey->coverage)
    coverage_free(survey->coverage);
  corpora_free(&survey->corpora);
  *survey = (Survey){.setting = survey->setting, .model = survey->model, .finds = survey->finds};
}

/* Without `tells_finders`, there is one corpus. */
static bool start(Survey *survey, bool tells_finders, Error *error) {
  const SearchOptions *setting = survey->setting;
  Strings *names = &survey->corpora.names;
  vec_each (find, survey->finds) {
    if (!tells_finders || find->is_dropped || strings_contain(names, finder_name(find->finder)))
      continue;
    survey->corpus_of[find->finder] = (uint32_t)names->count;
    strings_add(names, finder_name(find->finder));
  }
  char *seeds = output_path(setting->output, setting->launch->has_options ? "" : OUTPUT_SEEDS);
  if (!names->count)
    strings_add(names, seeds);
  strings_add(&survey->corpora.paths, seeds);
  free(seeds);
  survey->coverage = coverage_new((CoverageOptions){.program = setting->program,
                                                    .model = survey->model,
                                                    .launch = setting->launch,
                                                    .corpora = &survey->corpora,
                                                    .jobs = setting->jobs},
                                  error);
  return survey->coverage;
}

static bool measure(Survey *survey, size_t count, Error *error) {
  for (; count && survey->find_count < survey->finds->count; survey->find_count++) {
    const Find *find = &survey->finds->items[survey->find_count];
    if (find->is_dropped)
      continue;
    char *path = output_input_path(survey->setting->output, OUTPUT_SEEDS, find->name.hex);
    vec_push(&survey->corpora.inputs, (Input){.path = path,
                                              .size = find->size,
                                              .seconds = find->seconds,
                                              .corpus = survey->corpus_of[find->finder]});
    count--;
  }
  return coverage_measure(survey->coverage, error);
}

static double percent_of(const Coverage *coverage, unsigned number) {
  const Measure *measure = &coverage->measures.items[number];
  return measure_percent(measure, measure_covered(measure, CORPUS_ALL));
}

static void take_figures(Survey *survey) {
  const Measure *paths = &survey->coverage->measures.items[MEASURE_RARE_PATH];
  Figures *figures = &survey->figures;
  figures->is_known = true;
  figures->rarity_percent = percent_of(survey->coverage, MEASURE_RARITY);
  figures->function_paths_percent = percent_of(survey->coverage, MEASURE_FUNCTION_PATHS);
  figures->log2_rare_share = measure_log2_share(paths, measure_covered(paths, CORPUS_ALL));
}

static void take_blockers(Survey *survey, const Blockers *blockers) {
  const Coverage *coverage = survey->coverage;
  survey->figures.option_blockers = report_count_option_blockers(blockers);
  memset(survey->figures.blockers, 0, sizeof survey->figures.blockers);
  for (size_t i = 0; i < MIN(blockers->count, SURVEY_BLOCKER_COUNT); i++) {
    const Blocker *blocker = &blockers->items[i];
    const Site *site = coverage_site_of(coverage, blocker->side);
    const Reason *reason = blocker->judgement.reason ?: blocker->suspected;
    survey->figures.blockers[i] =
        (TopBlocker){site, coverage->sites->functions.items[site->function].name, blocker->behind,
                     reason ? reason->title : NULL};
  }
}

bool survey_update(Survey *survey, size_t count, Error *error) {
  enum { RANKING_PATIENCE = 50 }; /* so ranking takes a fiftieth of the time */
  if (survey->find_count == survey->finds->count)
    return true;
  if ((!survey->coverage && !start(survey, false, error)) || !measure(survey, count, error))
    return false;
  take_figures(survey);
  double start = clock_seconds();
  if (start >= survey->next_ranking) {
    Blockers blockers = blockers_find(survey->coverage);
    take_blockers(survey, &blockers);
    blockers_free(&blockers);
    survey->next_ranking = start + RANKING_PATIENCE * (clock_seconds() - start);
  }
  return true;
}

static bool write_html(const Survey *survey, const ReportOptions *options, Error *error) {
  char *path = output_path(survey->setting->output, OUTPUT_HTML);
  json_t *document = report_document(survey->coverage, options, error);
  bool ok = document && report_write_html(survey->coverage, document, path, error);
  json_decref(document);
  free(path);
  return ok;
}

bool survey_report(Survey *survey, const Strings *command, const Strings *run_flags, Error *error) {
  enum { EXPLAINED_COUNT = 10, PATH_COUNT = 10 };
  survey_free(survey); /* it has measured seeds that are gone */
  if (!start(survey, true, error) || !measure(survey, SIZE_MAX, error))
    return false;
  Blockers blockers = blockers_find(survey->coverage);
  ReportOptions options = {.command = command,
                           .run_flags = run_flags,
                           .blockers = &blockers,
                           .blocker_count = EXPLAINED_COUNT,
                           .path_count = PATH_COUNT};
  bool ok = blockers_explain(survey->coverage, &blockers, EXPLAINED_COUNT, error) &&
            write_html(survey, &options, error);
  take_figures(survey);
  take_blockers(survey, &blockers);
  blockers_free(&blockers);
  return ok;
}
