/* A run from a snapshot against its slow twin, a run in a new process. */
#include "unit.h"

#include "base/file.h"
#include "base/random.h"
#include "run/executor.h"
#include "run/variants.h"

enum { RUN_COUNT = 60, SIZE_LIMIT = 32, COMMON_SIZE = 9 };

typedef struct {
  Program *program;
  Strings executables;
  Launch launch;
  Executor *quick, *fresh;
} Twins;

static Executor *start(Twins *twins, bool fresh) {
  Executor *executor = executor_start((ExecutorOptions){.launch = &twins->launch,
                                                        .executable = twins->executables.items[0],
                                                        .fresh = fresh,
                                                        .reruns_main = true,
                                                        .snapshots = SNAPSHOTS_BY_CLOCK},
                                      &(Error){0});
  assert_non_null(executor);
  executor_channel(executor)->probe.list_all = true;
  return executor;
}

static void twins_open(Twins *twins, const char *name, const char *argument) {
  Error error;
  Strings command = {0};
  *twins = (Twins){0};
  strings_add_format(&command, TESTS_FOLDER "/programs/snapshots/%s", name);
  if (argument)
    strings_add(&command, argument);
  assert_non_null(twins->program = program_open(command.items[0], &(ProgramOptions){0}, &error));
  assert_true(program_build(twins->program, (const Variant *[]){&variant_probe}, 1,
                            &twins->executables, &error));
  Limits limits = {.timeout_ms = 60000, .memory_mb = 900, .max_size = SIZE_LIMIT};
  assert_true(launch_init(&twins->launch, twins->program, &command, limits, &error));
  twins->quick = start(twins, false);
  twins->fresh = start(twins, true);
  strings_free(&command);
}

static void twins_close(Twins *twins) {
  executor_stop(twins->quick);
  executor_stop(twins->fresh);
  launch_free(&twins->launch);
  strings_free(&twins->executables);
  program_close(twins->program);
}

static const Job *run(Executor *executor, const void *input, size_t size) {
  const Job *job = executor_run_one(executor, input, size, 0, &(Error){0});
  assert_non_null(job);
  return job;
}

/* Returns whether the quick run began at a snapshot. */
static bool compare(Twins *twins, const uint8_t *input, size_t size) {
  const Job *quick = run(twins->quick, input, size), *fresh = run(twins->fresh, input, size);
  assert_int_equal(quick->ending, fresh->ending);
  assert_int_equal(quick->code, fresh->code);
  assert_int_equal(quick->ending == ENDING_CRASHED, size > 1 && input[0] == UINT8_MAX);
  const Findings *got = executor_findings(twins->quick, quick, UINT32_MAX);
  const Findings *wanted = executor_findings(twins->fresh, fresh, UINT32_MAX);
  assert_int_equal(got->count, wanted->count);
  for (size_t i = 0; i < got->count; i++) {
    assert_int_equal(got->items[i].feature, wanted->items[i].feature);
    assert_int_equal(got->items[i].count, wanted->items[i].count);
  }
  return quick->traits & TRAIT_FROM_SNAPSHOT;
}

static void compare_at_random(const char *name, const char *argument) {
  Twins twins;
  twins_open(&twins, name, argument);
  Random random = {1};
  unsigned from_snapshot = 0;
  for (int i = 0; i < RUN_COUNT; i++) {
    uint8_t input[SIZE_LIMIT];
    for (size_t at = 0; at < SIZE_LIMIT; at++)
      input[at] = (uint8_t)random_below(&random, UINT8_MAX);
    size_t size = random_below(&random, SIZE_LIMIT + 1);
    if (i % (RUN_COUNT / 2) < 3) /* so that each process takes its snapshot at a common size */
      size = COMMON_SIZE;
    if (i == RUN_COUNT / 2)
      input[0] = UINT8_MAX;
    from_snapshot += compare(&twins, input, size);
  }
  assert_in_range(from_snapshot, RUN_COUNT / 2, RUN_COUNT);
  twins_close(&twins);
}

TEST(a_harness_with_tests_of_the_size) {
  compare_at_random("harness.c", NULL);
}

TEST(a_main_with_open_files) {
  compare_at_random("converter.c", "@@");
}

TEST(a_main_that_reads_standard_input) {
  compare_at_random("converter.c", NULL);
}

TEST(a_main_that_asks_for_the_size_first) {
  compare_at_random("measurer.c", "@@");
}

TEST(a_run_ends_after_its_first_pass_only_if_that_is_not_new) {
  Twins twins;
  twins_open(&twins, "converter.c", "@@");
  executor_channel(twins.quick)->probe.list_all = false;
  executor_want_one_pass(twins.quick, true);
  assert_int_equal(run(twins.quick, "cc", 2)->code, 4);
  assert_int_equal(run(twins.quick, "cc", 2)->ending, ENDING_CUT_SHORT);
  assert_int_equal(run(twins.quick, "ccc", 3)->code, 6); /* which closes its input */
  executor_want_one_pass(twins.quick, false);
  const Job *whole = run(twins.quick, "cc", 2);
  assert_int_equal(whole->code, 4);
  assert_true(whole->traits & TRAIT_QUIET_FIRST_PASS);
  twins_close(&twins);
}

TEST(snapshots_come_back_after_a_row_of_crashes) {
  Twins twins;
  twins_open(&twins, "measurer.c", "@@");
  for (int i = 0; i < 20; i++)
    assert_int_equal(run(twins.quick, "\xff", 1)->ending, ENDING_CRASHED);
  int runs = 0;
  while (!(run(twins.quick, "cc", 2)->traits & TRAIT_FROM_SNAPSHOT))
    assert_true(++runs < 300);
  twins_close(&twins);
}

int main(void) {
  char *cache = file_make_temporary_directory(NULL, &(Error){0});
  setenv("XDG_CACHE_HOME", cache, true);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_harness_with_tests_of_the_size),
      cmocka_unit_test(a_main_with_open_files),
      cmocka_unit_test(a_main_that_reads_standard_input),
      cmocka_unit_test(a_main_that_asks_for_the_size_first),
      cmocka_unit_test(snapshots_come_back_after_a_row_of_crashes),
      cmocka_unit_test(a_run_ends_after_its_first_pass_only_if_that_is_not_new)};
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  file_remove_tree(cache);
  free(cache);
  return failures;
}
