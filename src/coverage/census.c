#include "coverage/census.h"

#include "base/hash.h"
#include "program/memo.h"

#include <math.h>

struct Census {
  const Program *program;
  const Model *model;
  PathOptions options;
  uint64_t key;
  Paths *paths; /* NULL until they are needed */
  double log2_weight;
  char *count;
};

static const Paths *paths_of(Census *census) {
  return census->paths ?: (census->paths = paths_new(census->model, census->options));
}

/* Whatever options the model was made with show in its outcomes. */
static uint64_t key_of(const Model *model, PathOptions options) {
  uint64_t key = hash_mix(hash_mix(model_entry(model), options.depth), options.keep_infeasible);
  key = hash_mix(key, options.kind);
  for (size_t i = 0; i < model_sites(model)->site_of_outcome.count; i++) {
    const ModelOutcome *outcome = &model_outcomes(model)[i];
    key = hash_mix(key, hash_bytes(&outcome->log2_probability, sizeof(double)));
    key = hash_mix(key, outcome->is_dependent);
  }
  return key;
}

Census *census_new(const Program *program, const Model *model, PathOptions options) {
  Census *census = memory_new(1, sizeof *census);
  *census = (Census){program, model, options, .key = key_of(model, options)};
  Bytes entry = {0};
  if (memo_find(program, census->key, &entry)) {
    const uint8_t *at = entry.items;
    memo_take(&at, &census->log2_weight, sizeof census->log2_weight);
    census->count = memory_copy(at, entry.count - sizeof census->log2_weight);
  } else {
    census->log2_weight = paths_log2_weight(paths_of(census));
    census->count = paths_count(paths_of(census));
    entry.count = 0;
    memo_put(&entry, &census->log2_weight, sizeof census->log2_weight);
    memo_put(&entry, census->count, strlen(census->count));
    memo_store(program, census->key, &entry);
  }
  vec_free(&entry);
  return census;
}

void census_free(Census *census) {
  paths_free(census->paths);
  free(census->count);
  free(census);
}

const char *census_count(const Census *census) {
  return census->count;
}

double census_log2_weight(const Census *census) {
  return census->log2_weight;
}

/* A path is stored as it is in memory, followed by its two arrays. */
static void put_path(Bytes *entry, const Path *path) {
  memo_put(entry, path, sizeof *path);
  memo_put(entry, path->branches.items, path->branches.count * sizeof *path->branches.items);
  memo_put(entry, path->calls.items, path->calls.count * sizeof *path->calls.items);
}

static Path take_path(const uint8_t **at) {
  Path stored;
  memo_take(at, &stored, sizeof stored);
  Path path = {.log2_probability = stored.log2_probability, .key = stored.key};
  vec_resize(&path.branches, stored.branches.count);
  vec_resize(&path.calls, stored.calls.count);
  memo_take(at, path.branches.items, path.branches.count * sizeof *path.branches.items);
  memo_take(at, path.calls.items, path.calls.count * sizeof *path.calls.items);
  return path;
}

PathList census_rarest(Census *census, size_t count) {
  uint64_t key = hash_mix(census->key, count);
  PathList list = {0};
  Bytes entry = {0};
  if (memo_find(census->program, key, &entry)) {
    for (const uint8_t *at = entry.items; at < entry.items + entry.count;)
      vec_push(&list, take_path(&at));
  } else {
    list = paths_rarest(paths_of(census), count);
    entry.count = 0;
    vec_each (path, &list)
      put_path(&entry, path);
    memo_store(census->program, key, &entry);
  }
  vec_free(&entry);
  return list;
}

static double weigh_function(const Census *census, uint32_t number) {
  const SiteFunction *function = &model_sites(census->model)->functions.items[number];
  bool depends = false;
  for (uint32_t i = 0; i < function->outcome_count; i++)
    depends |= model_outcomes(census->model)[function->first_outcome + i].is_dependent;
  if (!depends || !model_reaches(census->model, number))
    return -INFINITY;
  Paths *paths = paths_of_function(census->model, number, census->options);
  double weight = paths_log2_weight(paths);
  paths_free(paths);
  return weight;
}

double *census_function_weights(const Census *census) {
  size_t count = model_sites(census->model)->functions.count;
  double *weights = memory_new(count + 1, sizeof *weights);
  uint64_t key = hash_add_text(census->key, "functions");
  Bytes entry = {0};
  if (memo_find(census->program, key, &entry)) {
    memcpy(weights, entry.items, count * sizeof *weights);
  } else {
    for (uint32_t function = 0; function < count; function++)
      weights[function] = weigh_function(census, function);
    entry.count = 0;
    memo_put(&entry, weights, count * sizeof *weights);
    memo_store(census->program, key, &entry);
  }
  vec_free(&entry);
  return weights;
}
