/* Hands out the ranked paths, and records what became of each. A path that was not reached comes up
 * again in the next round, when there are more seeds to start from. */
#include "search/guided/follow.h"

#include "model/export/wording.h"
#include "model/paths/ways.h"

#include <pthread.h>

struct Guided {
  const Model *model;
  GuidedKind kind;
  PathList paths;
  Starts *starts;

  pthread_mutex_t lock; /* over what follows, and over the program's bitcode */
  Result *results;      /* one for each path */
  size_t next;          /* counts on through the rounds */
  size_t last_gain;     /* what `next` was when a path last got further or found a seed */
  unsigned busy;        /* workers that follow a path */
};

static bool has_path(const PathList *list, const Path *path) {
  vec_each (other, list)
    if (other->key == path->key)
      return true;
  return false;
}

/* A way ends at its outcome, while the papers' paths go on, and so join several rare outcomes. They
 * fill up the list where the program has few ways. */
static void add_exact_paths(PathList *list, const Model *model, PathOptions options, size_t count) {
  Paths *paths = paths_new(model, options);
  PathList exact = paths_rarest(paths, count), ways = *list;
  *list = (PathList){0};
  vec_append(list, ways.items, ways.count);
  vec_each (path, &exact) {
    if (list->count < count && !has_path(&ways, path))
      vec_push(list, *path);
    else
      path_free(path);
  }
  vec_free(&ways);
  vec_free(&exact);
  paths_free(paths);
}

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
  guided->model = model;
  guided->kind = kind;
  guided->starts = starts_new(model_sites(model)->site_of_outcome.count);
  pthread_mutex_init(&guided->lock, NULL);
  if (!options.keep_infeasible) { /* only the papers' ranking knows of infeasible paths */
    Ways *ways = ways_new(model);
    guided->paths = ways_rarest(ways, options, count);
    ways_free(ways);
  }
  options.depth = options.depth ?: PATHS_DEFAULT_DEPTH;
  if (guided->paths.count < count)
    add_exact_paths(&guided->paths, model, options, count);
  guided->results = memory_new(guided->paths.count, sizeof *guided->results);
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
  starts_free(guided->starts);
  pthread_mutex_destroy(&guided->lock);
  free(guided);
}

/* Under the lock. Returns false once a whole round has gained nothing. */
static bool find_next(Guided *guided, size_t *index) {
  while (guided->next < guided->last_gain + guided->paths.count) {
    *index = guided->next++ % guided->paths.count;
    Fate fate = guided->results[*index].fate;
    if (fate != FATE_REACHED && fate != FATE_INFEASIBLE)
      return true;
  }
  return false;
}

/* Under the lock. */
static void record(Guided *guided, size_t index, Result result, bool found_seeds) {
  Result *old = &guided->results[index];
  bool is_better = old->fate == FATE_UNTRIED || result.overlap > old->overlap;
  if (is_better || found_seeds)
    guided->last_gain = guided->next;
  vec_free(is_better ? &old->input : &result.input);
  if (is_better)
    *old = result;
}

void guided_work(Guided *guided, Stage *stage) {
  Shared *shared = stage->runner->shared;
  size_t index;
  pthread_mutex_lock(&guided->lock);
  while (!shared->control.halt && find_next(guided, &index)) {
    Course course = course_new(guided->model, &guided->paths.items[index]);
    size_t covered = seeds_covered_count(shared->seeds);
    guided->busy++;
    pthread_mutex_unlock(&guided->lock);
    Result result = follow_path(stage, &course, guided->kind, guided->starts);
    course_free(&course);
    pthread_mutex_lock(&guided->lock);
    guided->busy--;
    record(guided, index, result, seeds_covered_count(shared->seeds) > covered);
  }
  if (!shared->control.halt && !guided->busy)
    shared->control.halt = shared->control.is_exhausted = true;
  pthread_mutex_unlock(&guided->lock);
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
