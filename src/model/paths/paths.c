/* Paths, and the set of them. */
#include "base/hash.h"
#include "model/paths/grammar.h"

const char *path_kind_name(PathKind kind) {
  return kind == PATHS_II ? "ii" : kind == PATHS_INTER ? "inter" : "intra";
}

static bool repeats_calls(const Path *path, const uint32_t *calls, size_t count) {
  if (!path->branches.count || vec_last(&path->branches).call_count != count)
    return false;
  return !count ||
         memcmp(path->calls.items + path->calls.count - count, calls, count * sizeof *calls) == 0;
}

void path_extend(Path *path, uint32_t outcome, double log2_probability, const uint32_t *calls,
                 size_t call_count) {
  if (!repeats_calls(path, calls, call_count))
    vec_append(&path->calls, calls, call_count);
  vec_push(&path->branches,
           (PathBranch){outcome, log2_probability, (uint32_t)(path->calls.count - call_count),
                        (uint32_t)call_count});
  path->log2_probability += log2_probability;
  path->key = hash_mix(path->key, (uint64_t)call_count << 32 | outcome);
  for (size_t i = 0; i < call_count; i++)
    path->key = hash_mix(path->key, calls[i]);
}

void path_free(Path *path) {
  vec_free(&path->branches);
  vec_free(&path->calls);
  *path = (Path){0};
}

void path_list_free(PathList *list) {
  vec_each (path, list)
    path_free(path);
  vec_free(list);
}

static Paths *paths_from(const Model *model, uint32_t entry, PathOptions options) {
  Paths *paths = memory_new(1, sizeof *paths);
  uint32_t symbol_count;
  *paths = (Paths){model, grammar_outline(model, entry, options, &symbol_count)};
  grammar_finish(&paths->grammar, symbol_count);
  return paths;
}

Paths *paths_new(const Model *model, PathOptions options) {
  return paths_from(model, model_entry(model), options);
}

Paths *paths_of_function(const Model *model, uint32_t function, PathOptions options) {
  options.kind = PATHS_INTRA;
  return paths_from(model, function, options);
}

void paths_free(Paths *paths) {
  if (!paths)
    return;
  grammar_free(&paths->grammar);
  free(paths);
}
