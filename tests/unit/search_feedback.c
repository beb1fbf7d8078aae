#include "unit.h"

#include "searching.h"

/* The entry that one finding makes, less its features. */
static Entry judge(Searching *searching, Finding finding, Origin origin) {
  Entry entry = {.origin = origin};
  feedback_judge(searching->feedback, &(Findings){&finding, 1, 1}, &entry);
  vec_free(&entry.new_features);
  return entry;
}

static void expect(Searching *searching, Finding finding, Rank rank, PartId kept_by) {
  Entry entry = judge(searching, finding, (Origin){0});
  assert_int_equal(entry.rank, rank);
  assert_int_equal(entry.kept_by, kept_by);
}

TEST(each_kind_of_feedback_has_its_rank) {
  Searching searching;
  searching_begin(&searching, NULL);
  uint32_t table = searching.setting.point_count;
  expect(&searching, (Finding){.map = SEEN_ANY}, RANK_POINT, PART_EDGES);
  expect(&searching, (Finding){.map = SEEN_ANY}, RANK_REST, PART_CONTEXTS);
  expect(&searching, (Finding){.map = SEEN_ANY, .before = 1}, RANK_NONE, PART_NONE);
  expect(&searching, (Finding){.map = SEEN_CLEAN}, RANK_POINT, PART_VALIDITY);
  expect(&searching, (Finding){.map = SEEN_VALID}, RANK_PROGRESS, PART_VALIDITY);
  expect(&searching, (Finding){.map = SEEN_VALID}, RANK_CONTEXT, PART_CONTEXTS);
  expect(&searching, (Finding){.map = SEEN_CLEAN, .before = 1}, RANK_REST, PART_COUNTS);
  expect(&searching, (Finding){.point = table, .map = SEEN_CLEAN}, RANK_TABLE, PART_TABLES);
  expect(&searching, (Finding){.point = table, .map = SEEN_ANY}, RANK_NONE, PART_NONE);
  expect(&searching, (Finding){.point = 1, .map = SEEN_FAULT}, RANK_PROGRESS, PART_EDGES);
  Entry step = judge(&searching, (Finding){.before = 1}, (Origin){.is_step = true});
  assert_true(step.rank == RANK_PROGRESS && step.kept_by == PART_STEPS && step.is_trimmed);
  searching_end(&searching);
}

TEST(a_restart_forgets_all_but_plain_coverage) {
  Searching searching;
  searching_begin(&searching, "contexts");
  for (int round = 0; round < 2; round++) {
    assert_int_equal(judge(&searching, (Finding){.map = SEEN_ANY}, (Origin){0}).is_seed, !round);
    expect(&searching, (Finding){.map = SEEN_CLEAN}, RANK_POINT, PART_VALIDITY);
    expect(&searching, (Finding){.map = SEEN_CLEAN}, RANK_NONE, PART_NONE);
    feedback_restart(searching.feedback);
  }
  searching_end(&searching);
}

TEST(new_coverage_is_a_seed_with_no_feedback_at_all) {
  Searching searching;
  searching_begin(&searching, "edges,contexts");
  Entry entry = judge(&searching, (Finding){.map = SEEN_ANY}, (Origin){0});
  assert_true(entry.is_seed && !rank_is_urgent(entry.rank) && entry.rank != RANK_NONE);
  searching_end(&searching);
}

TEST(many_exit_statuses_stop_being_new) {
  Searching searching;
  searching_begin(&searching, NULL);
  uint32_t first = searching.setting.first_status, seeds = 0;
  for (uint32_t status = 1; status < EXIT_STATUS_COUNT; status++)
    seeds += judge(&searching, (Finding){.point = first + status}, (Origin){0}).is_seed;
  assert_in_range(seeds, 4, 20);
  assert_int_equal(feedback_first_ignored(searching.feedback), first + 1);
  assert_true(judge(&searching, (Finding){.point = first}, (Origin){0}).is_seed);
  searching_end(&searching);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_kind_of_feedback_has_its_rank),
      cmocka_unit_test(a_restart_forgets_all_but_plain_coverage),
      cmocka_unit_test(new_coverage_is_a_seed_with_no_feedback_at_all),
      cmocka_unit_test(many_exit_statuses_stop_being_new),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
