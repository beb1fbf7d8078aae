#include "unit.h"

#include "base/map.h"
#include "base/random.h"

TEST(agrees_with_an_array) {
  enum { KEYS = 5000 };
  static uint32_t twin[KEYS];
  Map map = {0};
  Random random = {1};
  for (int step = 0; step < 50000; step++) {
    uint64_t key = random_below(&random, KEYS);
    assert_int_equal(map_get(&map, key << 40), twin[key]);
    assert_int_equal(map_add(&map, key << 40), twin[key] == 0);
    *map_at(&map, key << 40) = ++twin[key];
  }
  map_clear(&map);
  assert_null(map_find(&map, 0));
  map_free(&map);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
