/* Numbers read as people write them. */
#include "unit.h"

#include "report/words.h"

TEST(a_count_agrees_with_its_noun) {
  assert_string_equal(word_counted(0, "crash", "crashes").text, "0 crashes");
  assert_string_equal(word_counted(1, "crash", "crashes").text, "1 crash");
  assert_string_equal(word_counted(1.2, "bit", "bits").text, "1 bit");
  assert_string_equal(word_counted(1002003, "path", "paths").text, "1,002,003 paths");
}

TEST(only_all_is_100_percent_and_only_nothing_is_0) {
  assert_string_equal(word_percent(100).text, "100%");
  assert_string_equal(word_percent(99.999).text, "99.9%");
  assert_string_equal(word_percent(0.004).text, "0.004%");
  assert_string_equal(word_percent(0).text, "0%");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_count_agrees_with_its_noun),
      cmocka_unit_test(only_all_is_100_percent_and_only_nothing_is_0),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
