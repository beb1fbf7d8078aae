#include "harnessed.h"

#include "base/clock.h"
#include "run/executor.h"

/* The two runs follow each other within the batch, so their times cannot add up to more. */
TEST(a_crash_in_a_long_lived_child_is_charged_only_its_own_run) {
  Harnessed subject;
  harnessed_open(&subject, "return size ? *(volatile int *)0 : usleep(500000);");
  Error error;
  Executor *executor = executor_start(
      (ExecutorOptions){.launch = &subject.launch, .executable = subject.executables.items[0]},
      &error);
  assert_non_null(executor);
  executor_add(executor, (const uint8_t *)"", 0);
  executor_add(executor, (const uint8_t *)"x", 1);
  double start = clock_seconds();
  assert_true(executor_run(executor, 0, &error));
  double seconds = clock_seconds() - start;
  const Job *slow = executor_job(executor, 0), *crash = executor_job(executor, 1);
  assert_int_equal(crash->ending, ENDING_CRASHED);
  assert_true(crash->traits & TRAIT_NULL);
  assert_true(slow->nanoseconds / 1e9 + crash->nanoseconds / 1e9 <= seconds);
  executor_stop(executor);
  harnessed_close(&subject);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_crash_in_a_long_lived_child_is_charged_only_its_own_run)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
