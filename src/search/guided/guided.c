/* Hands out the ranked paths, and records what became of each. */
#include "search/guided/follow.h"

#include "model/export/wording.h"

struct Guided {
  const Model *model;
  GuidedKind kind;
  PathList paths;
  Result *results; /* one for each path */
  atomic_size_t next, finished;
};

static void mark_infeasible(Guided *guided, PathOptions options) {
  options.keep_infeasible = false;
  Paths *feasible = paths_new(guided->model, options);
  for (size_t i = 0; i < guided->paths.count; i++)
    if (!paths_contain(feasible, &guided->paths.items[i]))
      guided->results[i].fate = FATE_INFEASIBLE;
  paths_free(feasible);
}

Guided *guided_new(const Model *model, GuidedKind kind, PathOptions options, size_t count) {
  Guided *guided = memory_new(1, sizeof *guided);
  Paths *paths = paths_new(model, options);
  guided->model = model;
  guided->kind = kind;
  guided->paths = paths_varied(paths, count);
  guided->results = memory_new(guided->paths.count, sizeof *guided->results);
  paths_free(paths);
  if (options.keep_infeasible)
    mark_infeasible(guided, options);
  return guided;
}

void guided_free(Guided *guided) {
  if (!guided)
    return;
  for (size_t i = 0; i < guided->paths.count; i++)
    vec_free(&guided->results[i].input);
  free(guided->results);
  path_list_free(&guided->paths);
  free(guided);
}

void guided_work(Guided *guided, Stage *stage) {
  Control *control = &stage->runner->shared->control;
  for (size_t i; !control->halt && (i = guided->next++) < guided->paths.count; guided->finished++)
    if (guided->results[i].fate != FATE_INFEASIBLE)
      guided->results[i] = follow_path(stage, guided->model, &guided->paths.items[i], guided->kind);
  if (!control->halt && guided->finished == guided->paths.count)
    control->halt = control->is_exhausted = true;
}

static json_t *describe_blocker(const Model *model, uint32_t outcome) {
  const Sites *sites = model_sites(model);
  const Site *site = &sites->sites.items[sites->site_of_outcome.items[outcome]];
  char *side = wording_side(model, outcome);
  json_t *blocker = json_pack("{so si si so ss}", "file", json_text(site->file), "line", site->line,
                              "column", site->column, "function",
                              json_text(sites->functions.items[site->function].name), "side", side);
  free(side);
  return blocker;
}

static json_t *describe_path(const Guided *guided, size_t index) {
  static const char *const names[] = {[FATE_UNTRIED] = "untried",
                                      [FATE_REACHED] = "reached",
                                      [FATE_PARTIAL] = "partial",
                                      [FATE_BLOCKED] = "blocked",
                                      [FATE_INFEASIBLE] = "infeasible"};
  const Result *result = &guided->results[index];
  json_t *record =
      json_pack("{sf ss}", "log2_probability", guided->paths.items[index].log2_probability, "fate",
                names[result->fate]);
  if (result->fate == FATE_UNTRIED || result->fate == FATE_INFEASIBLE)
    return record;
  Text input = {0};
  text_add_escaped(&input, result->input.items, result->input.count);
  json_object_update_new(record,
                         json_pack("{si si ss}", "overlap", result->overlap, "outcomes",
                                   result->outcome_count, "input", input.count ? input.items : ""));
  vec_free(&input);
  if (result->fate == FATE_BLOCKED)
    json_object_set_new(record, "blocked_at", describe_blocker(guided->model, result->blocker));
  return record;
}

json_t *guided_describe(const Guided *guided) {
  json_t *records = json_array();
  for (size_t i = 0; i < guided->paths.count; i++)
    json_array_append_new(records, describe_path(guided, i));
  return records;
}
