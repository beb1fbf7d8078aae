#include "unit.h"

#include "search/mutators/fragments.h"
#include "search/tuning.h"

/* Fragments share copies of their inputs, so each must come back as it was filed, whatever was
 * filed since, and though its input has changed. */
TEST(fragments_come_back_as_they_were_filed) {
  enum { COUNT = 3000 };
  Random random = {7};
  Fragments *fragments = fragments_new();
  static Bytes filed[COUNT];
  Bytes input = {0}, picked = {0};
  for (uint64_t i = 0; i < COUNT; i++) {
    if (i % 20 == 0)
      vec_resize(&input, 1 + random_below(&random, (uint64_t)4 * FRAGMENT_SIZE_LIMIT));
    for (int edits = i % 5 ? 0 : 200; edits; edits--)
      input.items[random_below(&random, input.count)] = (uint8_t)random_next(&random);
    size_t start = random_below(&random, input.count);
    size_t size = 1 + random_below(&random, MIN(input.count - start, FRAGMENT_SIZE_LIMIT));
    fragments_add(fragments, 4 * i, FRAGMENT_TURN, &input, start, start + size, &random);
    vec_append(&filed[i], input.items + start, size);
  }
  for (uint64_t i = 0; i < COUNT; i++) {
    assert_true(fragments_pick(fragments, 4 * i, FRAGMENT_TURN, &random, &picked));
    assert_int_equal(picked.count, filed[i].count);
    assert_memory_equal(picked.items, filed[i].items, picked.count);
    assert_false(fragments_pick(fragments, 4 * i, FRAGMENT_TAIL, &random, &picked));
    vec_free(&filed[i]);
  }
  vec_free(&input);
  vec_free(&picked);
  fragments_free(fragments);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(fragments_come_back_as_they_were_filed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
