/* What lies behind an outcome, and how far a target is. */
#include "modelled.h"

#include "model/guide.h"

/* Outcomes 0 and 1 are on line 3, 2 and 3 on line 4, and 4 and 5 on line 8. */
static const char program[] = "int hits; void goal(void);\n"
                              "void inner(const char *in) {\n"
                              "  if (in[1] == 'b')\n"
                              "    if (in[2] == 'c')\n"
                              "      goal();\n"
                              "}\n"
                              "void outer(const char *in) {\n"
                              "  if (in[0] == 'a')\n"
                              "    inner(in);\n"
                              "}\n"
                              "void goal(void) { hits++; }\n";

static void counts_up_to_sites_that_have_run(void **state) {
  const Modelled *made = *state;
  Reachable *reachable = reachable_new(made->model);
  uint8_t covered[6] = {[5] = true};
  assert_int_equal(reachable_uncovered(reachable, covered, 4), 5);
  assert_int_equal(reachable_uncovered(reachable, covered, 5), 0);
  covered[1] = true;
  assert_int_equal(reachable_uncovered(reachable, covered, 4), 1);
  assert_int_equal(reachable_uncovered(reachable, covered, 0), 3);
  reachable_free(reachable);
}

static void measures_in_sites(void **state) {
  const Modelled *made = *state;
  static const uint32_t expected[] = {1, MODEL_NONE, 0, MODEL_NONE, 2, MODEL_NONE};
  static const char *const places[] = {"goal", "a.c:5"};
  Target target;
  Error error;
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    assert_true(target_find(made->model, places[i], &target, &error));
    assert_memory_equal(target.distances.items, expected, sizeof expected);
    assert_int_equal(target.entry_distance, 3);
    target_free(&target);
  }
  assert_false(target_find(made->model, "a.c:1", &target, &error));
  assert_false(target_find(made->model, "b.c:5", &target, &error));
  assert_false(target_find(made->model, "absent", &target, &error));
}

int main(void) {
  Modelled made = modelled_compile(program);
  modelled_model(&made, (ModelOptions){.entry = "outer"});
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(counts_up_to_sites_that_have_run, &made),
      cmocka_unit_test_prestate(measures_in_sites, &made)};
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  modelled_free(&made);
  return failures;
}
