#include "unit.h"

#include "base/vec.h"

TEST(min_and_max_evaluate_each_argument_once) {
  int a = 1, b = 5;
  int least = MIN(a++, b++), greatest = MAX(MIN(a++, 9), MAX(b++, 0));
  assert_int_equal(least, 1);
  assert_int_equal(greatest, 6);
  assert_int_equal(a, 3);
  assert_int_equal(b, 7);
}

TEST(min_and_max_compare_in_the_common_type) {
  assert_true(MAX(1, 1.5) == 1.5);
  assert_true(MIN(UINT64_C(1) << 40, 7) == 7);
  assert_true(MIN((int16_t)-1, (uint16_t)200) == -1);
}

TEST(arrays_evaluate_a_size_once) {
  Bytes bytes = {0};
  size_t size = 2;
  vec_append(&bytes, "abc", size++);
  assert_int_equal(bytes.count, 2);
  vec_resize(&bytes, size++);
  assert_int_equal(size, 4);
  assert_int_equal(bytes.count, 3);
  assert_memory_equal(bytes.items, "ab", 3);
  vec_free(&bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(min_and_max_evaluate_each_argument_once),
      cmocka_unit_test(min_and_max_compare_in_the_common_type),
      cmocka_unit_test(arrays_evaluate_a_size_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
