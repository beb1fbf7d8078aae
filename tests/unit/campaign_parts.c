#include "unit.h"

#include "base/random.h"
#include "campaign/balance.h"
#include "campaign/odds.h"
#include "campaign/symptoms.h"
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

TEST(reports_are_read_with_and_without_symbols) {
  Symptoms named =
      symptoms_parse("a.c:3:9: runtime error: shift exponent 40 is too large\n"
                     "    #0 0x401000 in shift /my src/a.c:3:9\n"
                     "    #1 0x402000 in main /my src/a.c:9:3\n"
                     "SUMMARY: UndefinedBehaviorSanitizer: invalid-shift-exponent a.c:3:9\n"
                     "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x5020\n"
                     "    #0 0x300000 in __asan_memcpy (/p+0x300000) (BuildId: 12ab)\n"
                     "    #1 0x403000 in inlined /src/b.h:5\n"
                     "    #2 0x403000 in Box::copy(char const*, int) const /src/b.cc:7:1\n"
                     "    #3 0x7ffff7a45249 in qsort stdlib/qsort.c:58:16\n"
                     "    #4 0x402010 in main /src/a.c:10:3\n"
                     "freed by thread T0 here:\n"
                     "    #0 0x300100 in free (/p+0x300100)\n"
                     "    #1 0x404000 in release /src/a.c:20:3\n"
                     "SUMMARY: AddressSanitizer: heap-use-after-free /src/b.h:5 in inlined\n");
  Symptoms bare =
      symptoms_parse("==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x8\n"
                     "    #0 0x300000  (/p+0x300000)\n"
                     "    #1 0x403000  (/p+0x403000)\n"
                     "    #2 0x7ffff7a45249  (/lib/libc.so.6+0x27249)\n"
                     "    #3 0x402010  (/p+0x402010)\n"
                     "SUMMARY: AddressSanitizer: heap-use-after-free (/p+0x300000)\n");
  assert_int_equal(named.count, 2);
  assert_false(named.items[0].is_fatal);
  assert_string_equal(named.items[0].cause, "invalid-shift-exponent in shift at a.c:3");
  assert_string_equal(symptoms_fatal(&named)->cause,
                      "heap-use-after-free in inlined at b.h:5, "
                      "from Box::copy(char const*, int) const, from main");
  assert_ptr_equal(symptoms_find(&named, symptoms_fatal(&bare)->key), &named.items[1]);
  symptoms_free(&named);
  symptoms_free(&bare);
}

TEST(a_recursion_has_one_cause_wherever_it_ends) {
  static const char *const tops[] = {"#0 0x10 in leaf a.c:1:1\n#1 0x30 in b a.c:3:1\n",
                                     "#0 0x22 in a a.c:2:5\n"};
  for (size_t i = 0; i < COUNT_OF(tops); i++) {
    char *log = text_format("%s#2 0x20 in a a.c:2:1\n#3 0x30 in b a.c:3:1\n#4 0x20 in a a.c:2:1\n"
                            "#5 0x30 in b a.c:3:1\nSUMMARY: AddressSanitizer: stack-overflow x\n",
                            tops[i]);
    Symptoms symptoms = symptoms_parse(log);
    assert_string_equal(symptoms_fatal(&symptoms)->cause, "stack-overflow in a");
    symptoms_free(&symptoms);
    free(log);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(minimising_leaves_just_what_is_needed),
                                     cmocka_unit_test(minimising_stops_when_told),
                                     cmocka_unit_test(time_follows_the_finds),
                                     cmocka_unit_test(counts_refine_the_model),
                                     cmocka_unit_test(reports_are_read_with_and_without_symbols),
                                     cmocka_unit_test(a_recursion_has_one_cause_wherever_it_ends)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
