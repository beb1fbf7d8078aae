#include "unit.h"

#include "base/random.h"
#include "campaign/balance.h"
#include "campaign/odds.h"
#include "corpus/minimise.h"

#include <math.h>

static Trial has_subsequence(void *context, const Bytes *candidate) {
  const Bytes *wanted = context;
  size_t matched = 0;
  vec_each (byte, candidate)
    matched += matched < wanted->count && *byte == wanted->items[matched];
  return matched == wanted->count ? TRIAL_KEPT : TRIAL_LOST;
}

/* Any longer input with the subsequence can spare a byte. */
TEST(minimising_leaves_just_what_is_needed) {
  Random random = {7};
  for (int round = 0; round < 300; round++) {
    Bytes input = {0}, wanted = {0};
    for (uint32_t left = random_below(&random, 200); left; left--) {
      vec_push(&input, (uint8_t)random_below(&random, 6));
      if (random_one_in(&random, 15))
        vec_push(&wanted, vec_last(&input));
    }
    minimise(&input, has_subsequence, &wanted);
    assert_int_equal(input.count, wanted.count);
    assert_int_equal(has_subsequence(&wanted, &input), TRIAL_KEPT);
    vec_free(&input);
    vec_free(&wanted);
  }
}

static Trial keeps_once(void *calls, const Bytes *candidate) {
  (void)candidate;
  return ++*(int *)calls == 1 ? TRIAL_KEPT : TRIAL_NO_MORE;
}

TEST(minimising_stops_when_told) {
  Bytes input = {0};
  int calls = 0;
  vec_resize(&input, 100);
  minimise(&input, keeps_once, &calls);
  assert_int_equal(calls, 2);
  assert_int_equal(input.count, 50);
  vec_free(&input);
}

/* Runs rounds of four seconds in which the sides find so much a second. */
static double fuzzer_share_after(Balance *balance, int rounds, double search, double fuzzer) {
  balance->accounts[SIDE_SEARCH].is_active = balance->accounts[SIDE_FUZZER].is_active = true;
  for (; rounds; rounds--) {
    double seconds = 4 * balance_share(balance, SIDE_FUZZER);
    balance_credit(balance, SIDE_SEARCH, search * (4 - seconds), 4 - seconds);
    balance_credit(balance, SIDE_FUZZER, fuzzer * seconds, seconds);
  }
  assert_true(balance_share(balance, SIDE_LABELS) == 0);
  assert_true(fabs(balance_share(balance, SIDE_SEARCH) + balance_share(balance, SIDE_FUZZER) - 1) <
              1e-9);
  return balance_share(balance, SIDE_FUZZER);
}

TEST(time_follows_the_finds) {
  Balance balance = {0};
  double share = fuzzer_share_after(&balance, 20, 20, 1);
  assert_true(share > 0.02 && share < 0.05);
  assert_true(fuzzer_share_after(&balance, 40, 0, 5) > 0.9);
  share = fuzzer_share_after(&balance, 2000, 0, 0);
  assert_true(share > 0.4 && share < 0.6);
}

TEST(a_small_share_is_saved_up_for_a_whole_turn) {
  Balance balance = {0};
  const double turns[] = {0, 0, 0, 1, 0, 0, 0, 1};
  for (size_t round = 0; round < COUNT_OF(turns); round++) {
    assert_true(balance_save_up(&balance, SIDE_FUZZER, 0.25, 1) == turns[round]);
    assert_true(balance_save_up(&balance, SIDE_SEARCH, 3.75, 0) == 3.75);
  }
}

TEST(counts_refine_the_model) {
  assert_true(odds_log2(ODDS_STATIC, 500, 1000, -8) == -8);
  assert_true(odds_log2(ODDS_MEASURED, 250, 1000, -8) == -2);
  assert_true(odds_log2(ODDS_MEASURED, 0, 3072, -64) == -10);
  assert_true(odds_log2(ODDS_MEASURED, 0, 30, -64) == 0);
  assert_true(odds_log2(ODDS_BOTH, 0, 0, -2000) == -2000);
  assert_true(odds_log2(ODDS_BOTH, 0, 1000, -64) < odds_log2(ODDS_BOTH, 0, 1000, -32));
  assert_true(odds_log2(ODDS_BOTH, 0, 1000, -1) < -7);
  assert_true(fabs(odds_log2(ODDS_BOTH, 50000, 100000, -32) + 1) < 0.01);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(minimising_leaves_just_what_is_needed),
                                     cmocka_unit_test(minimising_stops_when_told),
                                     cmocka_unit_test(time_follows_the_finds),
                                     cmocka_unit_test(a_small_share_is_saved_up_for_a_whole_turn),
                                     cmocka_unit_test(counts_refine_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
