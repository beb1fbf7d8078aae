/* Holds the counts, sums and rankings of paths to a plain enumeration, on made-up programs. */
#include "modelled.h"

#include "base/hash.h"
#include "model/paths/paths.h"

enum { BATCHES = 6, PROGRAMS = 8, LIST_LIMIT = 600 };

typedef struct {
  const Model *model;
  PathOptions options;
  Indices calls;
  PathList found;
  Map keys, walked;
} Walker;

static Path copy_of(const Path *path) {
  Path copy = {.log2_probability = path->log2_probability, .key = path->key};
  vec_append(&copy.branches, path->branches.items, path->branches.count);
  vec_append(&copy.calls, path->calls.items, path->calls.count);
  return copy;
}

static void walk(Walker *walker, uint32_t number, const Path *path);

static void walk_call(Walker *walker, const Step *step, const Path *path) {
  const Call *call = &walker->model->calls.items[step->index];
  bool steps_over = walker->options.kind != PATHS_INTER || call->may_be_external;
  vec_each (callee, &call->callees) {
    steps_over |= callee->is_recursive;
    if (callee->is_recursive || walker->options.kind == PATHS_INTRA)
      continue;
    vec_push(&walker->calls, step->index);
    walk(walker, walker->model->functions[callee->function].entry, path);
    walker->calls.count--;
  }
  if (steps_over)
    walk(walker, call->step + 1, path);
}

static void walk_edges(Walker *walker, const Step *step, const Path *path) {
  each_edge (edge, walker->model, step) {
    if (!edge_is_possible(walker->model, edge))
      continue;
    Path longer = copy_of(path);
    if (step_is_dependent(walker->model, step))
      path_extend(&longer, edge->outcome, walker->model->outcomes[edge->outcome].log2_probability,
                  walker->calls.items, walker->calls.count);
    walk(walker, edge->to, &longer);
    path_free(&longer);
  }
}

static void walk(Walker *walker, uint32_t number, const Path *path) {
  const Step *step = model_step(walker->model, number);
  uint64_t state = hash_mix(path->key, number);
  vec_each (call, &walker->calls)
    state = hash_mix(state, *call);
  if (!map_add(&walker->walked, state))
    return;
  if (path->branches.count == walker->options.depth || step_halts(walker->model, step) ||
      (step->kind == STEP_RETURN && !walker->calls.count)) {
    if (map_add(&walker->keys, path->key))
      vec_push(&walker->found, copy_of(path));
  } else if (step->kind == STEP_RETURN) {
    uint32_t call = vec_pop(&walker->calls);
    walk(walker, walker->model->calls.items[call].step + 1, path);
    vec_push(&walker->calls, call);
  } else {
    (step->kind == STEP_CALL ? walk_call : walk_edges)(walker, step, path);
  }
}

static int rarest_first(const void *a, const void *b) {
  double first = ((const Path *)a)->log2_probability, second = ((const Path *)b)->log2_probability;
  return (first > second) - (first < second);
}

static PathList enumerate(const Model *model, PathOptions options) {
  Walker walker = {model, .options = options};
  walk(&walker, model->functions[model->entry].entry, &(Path){0});
  vec_free(&walker.calls);
  map_free(&walker.keys);
  map_free(&walker.walked);
  vec_sort(&walker.found, rarest_first);
  return walker.found;
}

static void assert_close(double a, double b) {
  assert_true(fabs(a - b) < 1e-7);
}

static void assert_same_set(const PathList *list, const PathList *all) {
  Map keys = {0};
  assert_int_equal(list->count, all->count);
  vec_each (path, list)
    map_add(&keys, path->key);
  vec_each (path, all)
    assert_non_null(map_find(&keys, path->key));
  map_free(&keys);
}

/* `all` is what `paths` should hold, rarest first. */
static void check_figures(const Paths *paths, const PathList *all) {
  char *count = paths_count(paths);
  assert_int_equal(strtoull(count, NULL, 10), all->count);
  free(count);
  PathList rarest = paths_rarest(paths, SIZE_MAX);
  assert_same_set(&rarest, all);
  double weight = 0;
  for (size_t i = 0; i < all->count; i++) {
    assert_close(rarest.items[i].log2_probability, all->items[i].log2_probability);
    weight += exp2(-all->items[i].log2_probability);
  }
  assert_close(paths_log2_weight(paths), log2(weight));
  path_list_free(&rarest);
}

static size_t paths_seen, paths_refuted;

static void check_program(const Model *model, PathOptions options) {
  PathList all = enumerate(model, options), kept = {0};
  options.keep_infeasible = true;
  Paths *paths = paths_new(model, options);
  check_figures(paths, &all);
  options.keep_infeasible = false;
  Paths *feasible = paths_new(model, options);
  vec_each (path, &all) {
    assert_true(paths_contain(paths, path));
    if (paths_contain(feasible, path))
      vec_push(&kept, *path);
  }
  check_figures(feasible, &kept);
  paths_seen += all.count;
  paths_refuted += all.count - kept.count;
  paths_free(paths);
  paths_free(feasible);
  vec_free(&kept);
  path_list_free(&all);
}

/* The greatest depth, up to `limit`, at which the paths are few enough to list. */
static uint32_t listable_depth(const Model *model, PathKind kind, uint32_t limit) {
  for (uint32_t depth = 2; depth <= limit; depth++) {
    Paths *paths = paths_new(model, (PathOptions){kind, depth, .keep_infeasible = true});
    char *count = paths_count(paths);
    bool is_listable = strtod(count, NULL) < LIST_LIMIT;
    free(count);
    paths_free(paths);
    if (!is_listable)
      return depth - 1;
  }
  return limit;
}

static void agrees_with_enumeration(void **state) {
  (void)state;
  for (unsigned batch = 0; batch < BATCHES; batch++) {
    Modelled made = modelled_invent(batch, PROGRAMS);
    for (unsigned program = 0; program < PROGRAMS; program++) {
      modelled_enter(&made, program);
      for (PathKind kind = PATHS_II; kind <= PATHS_INTRA; kind++)
        check_program(made.model,
                      (PathOptions){kind, .depth = listable_depth(made.model, kind, 3 + program)});
    }
    modelled_free(&made);
  }
  assert_true(paths_seen > 5000 && paths_refuted > 500);
}

/* 300 independent tests in a row: 2^300 paths, the rarest with a probability of 2^-2400. */
static void goes_beyond_machine_numbers(void **state) {
  (void)state;
  Text text = {0};
  text_add(&text, "int f(const char *in) { int v = 0;\n");
  for (int i = 0; i < 300; i++)
    text_add(&text, "if (in[%d] == 'x') v++;\n", i);
  text_add(&text, "return 0; }");
  Modelled made = modelled_compile(text.items);
  modelled_model(&made, (ModelOptions){.entry = "f"});
  Paths *paths = paths_new(made.model, (PathOptions){.depth = 600});
  char *count = paths_count(paths);
  assert_string_equal(count,
                      "2037035976334486086268445688409378161051468393665936250636140449354381"
                      "299763336706183397376");
  assert_close(paths_log2_weight(paths), 300 * log2(256 + 256.0 / 255));
  PathList rarest = paths_rarest(paths, 1);
  assert_close(rarest.items[0].log2_probability, -2400);
  path_list_free(&rarest);
  free(count);
  paths_free(paths);
  modelled_free(&made);
  vec_free(&text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_enumeration),
                                     cmocka_unit_test(goes_beyond_machine_numbers)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
