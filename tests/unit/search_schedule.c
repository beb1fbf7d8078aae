#include "unit.h"

#include "model/model.h"
#include "search/schedule/bandit.h"
#include "search/schedule/queue.h"
#include "search/schedule/restart.h"
#include "search/schedule/schedule.h"

static const Appraisal usual = {.typical_run = 1e-4};

static Entry *add(Schedule *schedule, Entry model, size_t size) {
  static const uint8_t zeros[1 << 16];
  model.distance = MODEL_NONE;
  Entry *entry = entry_new(model, zeros, size);
  schedule_add(schedule, entry, usual, &(Random){size});
  return entry;
}

/* Makes the next visit, which takes `cost` and finds nothing. Returns the size of its entry. */
static size_t visit_next(Schedule *schedule, double cost, PartId *stage) {
  static Random random;
  Visit visit;
  assert_true(schedule_next(schedule, &random, &visit));
  size_t size = visit.entry->input.count;
  if (stage)
    *stage = visit.stage;
  schedule_done(schedule, visit, 0, cost);
  return size;
}

TEST(a_queue_agrees_with_a_search_for_the_greatest) {
  enum { COUNT = 500 };
  static Entry entries[COUNT];
  double twin[COUNT];
  Random random = {1};
  Queue queue = {0};
  for (size_t added = 0; added < COUNT || queue.count;) {
    if (added < COUNT && (!queue.count || !random_one_in(&random, 3))) {
      twin[added] = 1 + random_below(&random, 50);
      queue_push(&queue, (Waiting){twin[added], &entries[added]});
      added++;
      continue;
    }
    size_t top = (size_t)(queue_pop(&queue) - entries);
    assert_true(twin[top] > 0);
    for (size_t i = 0; i < added; i++)
      assert_true(twin[i] <= twin[top]);
    twin[top] = 0;
  }
  vec_free(&queue);
}

/* The share of the turns that the first of two arms gets. Each turn takes 10 ms. */
static double share_of_first(double weight, double first_reward, double second_reward) {
  enum { TURNS = 20000 };
  BanditArm arms[] = {{.weight = weight, .has_work = true}, {.weight = 1, .has_work = true}};
  Bandit bandit = {arms, 2, 2};
  double first = 0;
  for (int turn = 0; turn < TURNS; turn++) {
    size_t arm = bandit_choose(&bandit);
    first += arm == 0;
    bandit_credit(&bandit, arm, arm ? second_reward : first_reward, 0.01);
  }
  return first / TURNS;
}

TEST(time_goes_by_the_square_of_the_yield_and_no_arm_starves) {
  assert_float_equal(share_of_first(1, 1, 1), 1 / 2.0, 0.01);
  assert_float_equal(share_of_first(1, 2, 1), 4 / 5.0, 0.01);
  assert_float_equal(share_of_first(2, 1, 1), 2 / 3.0, 0.01);
  assert_float_equal(share_of_first(1, 0, 1), 1 / 11.0, 0.01);
}

TEST(an_arm_without_work_saves_up_no_time) {
  BanditArm arms[] = {{.weight = 1}, {.weight = 1}};
  Bandit bandit = {arms, 2, 2};
  assert_true(bandit_choose(&bandit) == BANDIT_NONE);
  arms[1].has_work = true;
  for (int turn = 0; turn < 1000; turn++)
    bandit_credit(&bandit, bandit_choose(&bandit), 1, 0.01);
  arms[0].has_work = true;
  int second = 0;
  for (int turn = 0; turn < 20; turn++) {
    size_t arm = bandit_choose(&bandit);
    second += arm == 1;
    bandit_credit(&bandit, arm, 1, 0.01);
  }
  assert_in_range(second, 10, 19);
}

TEST(ranking_prefers_the_short_quick_valid_and_near) {
  const Entry base = {.input.count = 100, .nanoseconds = 1000000, .distance = MODEL_NONE};
  Entry better[] = {base, base, base, base};
  better[0].input.count = 20;
  better[1].nanoseconds = 100000;
  better[2].is_valid = true;
  better[3].distance = 50;
  for (size_t i = 0; i < COUNT_OF(better); i++) {
    assert_true(ranking_priority(&better[i], usual) > ranking_priority(&base, usual));
    assert_true(ranking_wear(&better[i]) < ranking_wear(&base));
  }
  Entry promising = base;
  Entry costly = base;
  costly.work = 1;
  assert_true(ranking_wear(&costly) > ranking_wear(&base));
  promising.promise = 1;
  assert_true(ranking_wear(&promising) < ranking_wear(&base));
  Entry worn = base, richer = base, near_but_long = better[3];
  worn.visits = 3;
  richer.new_features.count = 5;
  near_but_long.input.count = 50000;
  assert_true(ranking_wear(&worn) > ranking_wear(&base));
  assert_true(ranking_priority(&richer, usual) > ranking_priority(&base, usual));
  assert_true(ranking_priority(&near_but_long, usual) > ranking_priority(&better[0], usual));
  assert_true(ranking_priority(&base, (Appraisal){1e-4, 8}) > ranking_priority(&base, usual));
  assert_false(ranking_is_heavy(&base, 100, 1e-4));
  assert_true(ranking_is_heavy(&near_but_long, 100, 1e-4));
  assert_false(ranking_is_heavy(&near_but_long, 40000, 1e-4));
}

TEST(urgent_ranks_go_first_and_heavy_entries_wait) {
  Schedule *schedule = schedule_new(NULL, 0, false);
  add(schedule, (Entry){.rank = RANK_POINT}, 60000);
  add(schedule, (Entry){.rank = RANK_CONTEXT}, 1);
  add(schedule, (Entry){.rank = RANK_PROGRESS}, 2);
  add(schedule, (Entry){.rank = RANK_POINT}, 300);
  add(schedule, (Entry){.rank = RANK_POINT}, 3);
  const size_t order[] = {3, 300, 2, 1, 60000};
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    assert_false(schedule_state(schedule).is_drained);
    assert_int_equal(visit_next(schedule, 0.01, NULL), order[i]);
  }
  ScheduleState after = schedule_state(schedule);
  assert_true(after.is_drained && after.has_visited && !after.has_work);
  assert_int_equal(after.entries, 4); /* that of the low rank is done with */
  schedule_free(schedule);
}

TEST(an_endless_backlog_leaves_time_for_heavy_entries_and_stages) {
  const Claim claim = {PART_HAVOC, POOL_VISITED, 1};
  Schedule *schedule = schedule_new(&claim, 1, false);
  add(schedule, (Entry){.rank = RANK_POINT}, 60000);
  add(schedule, (Entry){.rank = RANK_POINT, .is_sample = true}, 50000);
  assert_int_equal(visit_next(schedule, 0.01, NULL), 50000);
  int heavy = 0, havoc = 0;
  for (int i = 0; i < 500; i++) {
    PartId stage;
    add(schedule, (Entry){.rank = RANK_PROGRESS}, 1);
    size_t size = visit_next(schedule, 0.01, &stage);
    assert_int_not_equal(size, 50000); /* a sample has only the one visit */
    heavy += size == 60000 && stage == PART_NONE;
    havoc += stage == PART_HAVOC;
  }
  assert_true(schedule_state(schedule).has_backlog);
  assert_int_equal(heavy, 1);
  assert_in_range(havoc, 10, 200);
  schedule_free(schedule);
}

TEST(a_stage_gets_the_entries_of_its_pool) {
  const Claim claims[] = {{PART_HAVOC, POOL_VISITED, 1}, {PART_GROW, POOL_WIDEST, 1}};
  Schedule *schedule = schedule_new(claims, COUNT_OF(claims), false);
  PartId stage;
  add(schedule, (Entry){.rank = RANK_POINT}, 1);
  add(schedule, (Entry){.rank = RANK_PROGRESS, .is_widest = true}, 2);
  add(schedule, (Entry){.rank = RANK_POINT, .faults = true}, 3);
  for (int i = 0; i < 3; i++) {
    visit_next(schedule, 0.01, &stage);
    assert_int_equal(stage, PART_NONE);
  }
  int grown = 0;
  for (int i = 0; i < 100; i++) {
    size_t size = visit_next(schedule, 0.01, &stage);
    assert_true(stage == PART_GROW ? size == 2 : stage == PART_HAVOC && size != 3);
    grown += stage == PART_GROW;
  }
  assert_in_range(grown, 40, 60);
  schedule_free(schedule);
}

TEST(a_restart_keeps_large_samples_and_seeds_that_were_never_visited) {
  Schedule *schedule = schedule_new(NULL, 0, false);
  add(schedule, (Entry){.rank = RANK_POINT}, 1);
  add(schedule, (Entry){.rank = RANK_CONTEXT, .origin.source = SOURCE_GIVEN}, 50000);
  add(schedule, (Entry){.rank = RANK_POINT, .is_seed = true}, 40000);
  add(schedule, (Entry){.rank = RANK_PROGRESS}, 30000);
  add(schedule, (Entry){.rank = RANK_REST}, 2);
  assert_false(schedule_restart_if_due(schedule));
  visit_next(schedule, 1000, NULL);
  assert_true(schedule_restart_if_due(schedule));
  assert_false(schedule_restart_if_due(schedule));
  size_t total = 0;
  while (!schedule_state(schedule).is_drained)
    total += visit_next(schedule, 0.01, NULL);
  assert_int_equal(total, 50000 + 40000 + 30000);
  schedule_free(schedule);
}

TEST(a_long_visit_that_finds_something_is_not_idle) {
  Schedule *schedule = schedule_new(NULL, 0, false);
  Visit visit;
  add(schedule, (Entry){.rank = RANK_POINT}, 1);
  assert_true(schedule_next(schedule, &(Random){0}, &visit));
  schedule_note_find(schedule);
  schedule_done(schedule, visit, 1, 1000);
  assert_false(schedule_restart_if_due(schedule));
  schedule_free(schedule);
}

TEST(entries_level_off_over_many_restarts) {
  enum { PER_RESTART = 50 };
  Schedule *schedule = schedule_new(NULL, 0, false);
  for (int round = 0; round < 20; round++) {
    for (size_t i = 0; i < PER_RESTART; i++)
      add(schedule, (Entry){.rank = i % 2 ? RANK_POINT : RANK_REST, .is_widest = !(i % 5)}, 1 + i);
    while (!schedule_state(schedule).is_drained)
      visit_next(schedule, 10, NULL);
    assert_true(schedule_restart_if_due(schedule));
    assert_true(schedule_state(schedule).entries <= PER_RESTART);
  }
  schedule_free(schedule);
}

TEST(an_entry_outlives_a_restart_while_it_is_visited) {
  const Claim claim = {PART_HAVOC, POOL_VISITED, 1};
  Schedule *schedule = schedule_new(&claim, 1, false);
  add(schedule, (Entry){.rank = RANK_REST}, 7);
  visit_next(schedule, 1000, NULL);
  Visit visit;
  assert_true(schedule_next(schedule, &(Random){0}, &visit));
  assert_true(schedule_restart_if_due(schedule));
  assert_int_equal(visit.entry->input.count, 7);
  schedule_done(schedule, visit, 0, 0);
  assert_int_equal(schedule_state(schedule).entries, 0);
  schedule_free(schedule);
}

TEST(a_find_puts_off_the_restart_and_the_end) {
  assert_false(restart_is_due(&(Idleness){.work = 10}));
  assert_true(restart_is_due(&(Idleness){.work = 20}));
  assert_false(restart_is_due(&(Idleness){.work = 20, .at_last_find = 10}));
  assert_false(restart_is_due(&(Idleness){.work = 200, .at_last_restart = 170}));
  assert_true(restart_is_due(&(Idleness){.work = 1e5, .at_last_restart = 1e5 - 100}));
  assert_true(restart_is_hopeless(&(Idleness){.work = 10, .at_last_find = 3}));
  assert_false(restart_is_hopeless(&(Idleness){.work = 10, .at_last_find = 4}));
}

TEST(leads_come_once_and_in_order) {
  Schedule *schedule = schedule_new(NULL, 0, true);
  size_t added = 0, taken = 0;
  for (size_t round = 0; round < 30; round++) {
    for (int i = 0; i < 3; i++)
      add(schedule, (Entry){.rank = RANK_REST}, ++added);
    InputList leads = schedule_take_leads(schedule, round < 29 ? round % 6 : SIZE_MAX);
    vec_each (lead, &leads)
      assert_int_equal(lead->count, ++taken);
    input_list_free(&leads);
  }
  assert_int_equal(taken, added);
  schedule_free(schedule);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_queue_agrees_with_a_search_for_the_greatest),
      cmocka_unit_test(time_goes_by_the_square_of_the_yield_and_no_arm_starves),
      cmocka_unit_test(an_arm_without_work_saves_up_no_time),
      cmocka_unit_test(ranking_prefers_the_short_quick_valid_and_near),
      cmocka_unit_test(urgent_ranks_go_first_and_heavy_entries_wait),
      cmocka_unit_test(an_endless_backlog_leaves_time_for_heavy_entries_and_stages),
      cmocka_unit_test(a_stage_gets_the_entries_of_its_pool),
      cmocka_unit_test(a_restart_keeps_large_samples_and_seeds_that_were_never_visited),
      cmocka_unit_test(a_long_visit_that_finds_something_is_not_idle),
      cmocka_unit_test(entries_level_off_over_many_restarts),
      cmocka_unit_test(an_entry_outlives_a_restart_while_it_is_visited),
      cmocka_unit_test(a_find_puts_off_the_restart_and_the_end),
      cmocka_unit_test(leads_come_once_and_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
