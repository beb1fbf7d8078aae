#include "unit.h"

#include "corpus/repeats.h"

#include <stdbool.h>

static bool has_word_of(const InputList *copies, size_t length) {
  vec_each (copy, copies) {
    size_t start = strlen("tag <"), end = start;
    while (end < copy->count && copy->items[end] == 'a')
      end++;
    if (end - start == length && end + 1 == copy->count && !memcmp(copy->items, "tag <", start))
      return true;
  }
  return false;
}

TEST(a_word_gets_each_length_around_a_buffers) {
  Bytes input = {0};
  InputList copies = {0};
  vec_append(&input, (const uint8_t *)"tag <aaa>", 9);
  repeats_add_each_length(&input, 300, SIZE_MAX, &copies);
  for (size_t length = 4; length <= 81; length++)
    assert_true(has_word_of(&copies, length));
  for (size_t length = 255; length <= 257; length++)
    assert_true(has_word_of(&copies, length));
  vec_each (copy, &copies)
    assert_true(copy->count <= 300);
  input_list_free(&copies);
  repeats_add_each_length(&input, 300, 10, &copies);
  assert_int_equal(copies.count, 10);
  input_list_free(&copies);
  vec_free(&input);
}

TEST(a_sign_without_a_word_gets_one) {
  static const char *const expected[] = {"// ", "/a ", "/a/ ", "/  "};
  Bytes input = {0};
  InputList copies = {0};
  vec_append(&input, (const uint8_t *)"/ ", 2);
  repeats_add_each_length(&input, 300, COUNT_OF(expected), &copies);
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    assert_int_equal(copies.items[i].count, strlen(expected[i]));
    assert_memory_equal(copies.items[i].items, expected[i], strlen(expected[i]));
  }
  input_list_free(&copies);
  vec_free(&input);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_word_gets_each_length_around_a_buffers),
                                     cmocka_unit_test(a_sign_without_a_word_gets_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
