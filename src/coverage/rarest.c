#include "coverage/rarest.h"

typedef struct {
  double weight;
  uint64_t key;
  uint32_t input;
} Candidate;

static int compare_candidates(const void *first, const void *second) {
  const Candidate *a = first, *b = second;
  if (a->weight != b->weight)
    return a->weight > b->weight ? -1 : 1;
  if (a->input != b->input)
    return a->input < b->input ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

typedef struct {
  const Candidate *wanted; /* NULL once it is caught */
  CoveredPaths *paths;
} Catch;

static void catch_path(void *context, const Path *path) {
  Catch *catch = context;
  if (!catch->wanted || path->key != catch->wanted->key)
    return;
  Path copy = {.log2_probability = path->log2_probability, .key = path->key};
  vec_append(&copy.branches, path->branches.items, path->branches.count);
  vec_append(&copy.calls, path->calls.items, path->calls.count);
  vec_push(catch->paths, (CoveredPath){copy, catch->wanted->input});
  catch->wanted = NULL;
}

/* An input that is gone, or that takes another path this time, adds nothing. */
static bool run_again(const Coverage *coverage, Recorder *recorder, Catch catch, Error *error) {
  Bytes content = {0};
  Recording recording;
  bool ok = true;
  if (launch_read_input(coverage->options.launch,
                        coverage_input(coverage, catch.wanted->input)->path, &content,
                        &(Error){0}) &&
      (ok = recorder_run_one(recorder, &content, RECORD_STEP_LIMIT, &recording, error)))
    recorder_reduce(recorder, &recording, catch_path, &catch);
  vec_free(&content);
  return ok;
}

bool rarest_covered(const Coverage *coverage, uint32_t corpus, size_t count, CoveredPaths *paths,
                    Error *error) {
  const Measure *measure = &coverage->measures.items[MEASURE_RARE_PATH];
  Vec(Candidate) candidates = {0};
  for (uint32_t item = 0; count && item < coverage->path_keys.count; item++)
    if (corpus == CORPUS_ALL || hits_are_exclusive(measure->hits, item, corpus))
      vec_push(&candidates,
               (Candidate){measure->weights.items[item], coverage->path_keys.items[item],
                           hits_get(measure->hits, item, corpus).first});
  vec_sort(&candidates, compare_candidates);

  Recorder *recorder = candidates.count ? recorder_start(&coverage->recorder, error) : NULL;
  bool ok = recorder || !candidates.count;
  for (size_t i = 0; ok && i < MIN(count, candidates.count); i++)
    ok = run_again(coverage, recorder, (Catch){&candidates.items[i], paths}, error);
  recorder_stop(recorder);
  vec_free(&candidates);
  return ok;
}

void covered_paths_free(CoveredPaths *paths) {
  vec_each (covered, paths)
    path_free(&covered->path);
  vec_free(paths);
}

PathList rarest_uncovered(const Coverage *coverage, size_t count) {
  PathList uncovered = {0};
  for (size_t wanted = count; wanted; wanted *= 4) {
    PathList rarest = census_rarest(coverage->census, wanted);
    bool is_all = rarest.count < wanted;
    path_list_free(&uncovered);
    vec_each (path, &rarest) {
      if (uncovered.count < count && !map_find(&coverage->path_numbers, path->key))
        vec_push(&uncovered, *path);
      else
        path_free(path);
    }
    vec_free(&rarest);
    if (is_all || uncovered.count == count)
      break;
  }
  return uncovered;
}
