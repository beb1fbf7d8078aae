#include "unit.h"

#include "base/hash.h"
#include "base/random.h"
#include "search/core/tally.h"

enum { KEYS = 20000 };

TEST(a_tally_agrees_with_an_array) {
  static uint32_t twin[KEYS];
  Tally tally = tally_new();
  Random random = {1};
  for (int step = 0; step < 200000; step++) {
    uint32_t key = random_below(&random, KEYS);
    assert_int_equal(tally_get(&tally, hash_mix(0, key)), twin[key]++);
    tally_add(&tally, hash_mix(0, key));
  }
  for (int step = 0; step <= TALLY_LIMIT; step++)
    tally_add(&tally, hash_mix(0, 0));
  assert_int_equal(tally_get(&tally, hash_mix(0, 0)), TALLY_LIMIT);
  tally_clear(&tally);
  assert_int_equal(tally_get(&tally, hash_mix(0, 0)), 0);
  tally_free(&tally);
}

TEST(a_sieve_forgets_little) {
  Sieve sieve = sieve_new();
  int forgotten = 0;
  for (uint32_t key = 0; key < KEYS; key++)
    assert_true(sieve_add(&sieve, hash_mix(0, key)));
  for (uint32_t key = 0; key < KEYS; key++)
    forgotten += sieve_add(&sieve, hash_mix(0, key));
  assert_true(forgotten < KEYS / 100);
  sieve_clear(&sieve);
  assert_true(sieve_add(&sieve, hash_mix(0, 0)));
  sieve_free(&sieve);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_tally_agrees_with_an_array),
                                     cmocka_unit_test(a_sieve_forgets_little)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
