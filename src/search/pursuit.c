/* Hands out the ranked paths, and records what became of each. */
#include "search/chase.h"

#include "model/export/wording.h"

struct Pursuit {
  const Model *model;
  PursuitKind kind;
  PathList paths;
  Result *results; /* one for each path */
  atomic_size_t next, finished;
};

static void mark_infeasible(Pursuit *pursuit, PathOptions options) {
  options.keep_infeasible = false;
  Paths *feasible = paths_new(pursuit->model, options);
  for (size_t i = 0; i < pursuit->paths.count; i++)
    if (!paths_contain(feasible, &pursuit->paths.items[i]))
      pursuit->results[i].fate = FATE_INFEASIBLE;
  paths_free(feasible);
}

Pursuit *pursuit_new(const Model *model, PursuitKind kind, PathOptions options, size_t count) {
  Pursuit *pursuit = memory_new(1, sizeof *pursuit);
  Paths *paths = paths_new(model, options);
  pursuit->model = model;
  pursuit->kind = kind;
  pursuit->paths = paths_varied(paths, count);
  pursuit->results = memory_new(pursuit->paths.count, sizeof *pursuit->results);
  paths_free(paths);
  if (options.keep_infeasible)
    mark_infeasible(pursuit, options);
  return pursuit;
}

void pursuit_free(Pursuit *pursuit) {
  if (!pursuit)
    return;
  for (size_t i = 0; i < pursuit->paths.count; i++)
    vec_free(&pursuit->results[i].input);
  free(pursuit->results);
  path_list_free(&pursuit->paths);
  free(pursuit);
}

void pursuit_work(Pursuit *pursuit, Worker *worker) {
  Search *search = worker->search;
  for (size_t i; !search->halt && (i = pursuit->next++) < pursuit->paths.count; pursuit->finished++)
    if (pursuit->results[i].fate != FATE_INFEASIBLE)
      pursuit->results[i] =
          chase_path(worker, pursuit->model, &pursuit->paths.items[i], pursuit->kind);
  pthread_mutex_lock(&search->lock);
  if (!search->halt && pursuit->finished == pursuit->paths.count)
    search->halt = search->status.is_exhausted = true;
  pthread_mutex_unlock(&search->lock);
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

static json_t *describe_path(const Pursuit *pursuit, size_t index) {
  static const char *const names[] = {[FATE_UNTRIED] = "untried",
                                      [FATE_REACHED] = "reached",
                                      [FATE_PARTIAL] = "partial",
                                      [FATE_BLOCKED] = "blocked",
                                      [FATE_INFEASIBLE] = "infeasible"};
  const Result *result = &pursuit->results[index];
  json_t *record =
      json_pack("{sf ss}", "log2_probability", pursuit->paths.items[index].log2_probability, "fate",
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
    json_object_set_new(record, "blocked_at", describe_blocker(pursuit->model, result->blocker));
  return record;
}

json_t *pursuit_describe(const Pursuit *pursuit) {
  json_t *records = json_array();
  for (size_t i = 0; i < pursuit->paths.count; i++)
    json_array_append_new(records, describe_path(pursuit, i));
  return records;
}
