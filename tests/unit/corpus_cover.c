#include "unit.h"

#include "base/random.h"
#include "corpus/cover.h"

enum { SET_COUNT = 12, ELEMENT_COUNT = 24 };

static uint32_t mask_of(const CoverSet *set) {
  uint32_t mask = 0;
  vec_each (element, set->elements)
    mask |= 1U << *element;
  return mask;
}

static uint32_t union_without(const CoverSet *sets, size_t left_out) {
  uint32_t mask = 0;
  for (size_t i = 0; i < SET_COUNT; i++)
    mask |= sets[i].is_chosen && i != left_out ? mask_of(&sets[i]) : 0;
  return mask;
}

TEST(covers_everything_with_no_set_to_spare) {
  Random random = {1};
  for (int round = 0; round < 2000; round++) {
    Indices elements[SET_COUNT] = {0};
    CoverSet sets[SET_COUNT];
    uint32_t all = 0, pinned = 0;
    for (size_t i = 0; i < SET_COUNT; i++) {
      for (uint32_t left = random_below(&random, 9); left; left--)
        vec_push(&elements[i], random_below(&random, ELEMENT_COUNT));
      sets[i] = (CoverSet){&elements[i], 1 + random_below(&random, 5), random_one_in(&random, 8)};
      all |= mask_of(&sets[i]);
      pinned |= (uint32_t)sets[i].is_chosen << i;
    }
    cover_choose(sets, SET_COUNT, ELEMENT_COUNT);
    assert_int_equal(union_without(sets, SET_COUNT), all);
    for (size_t i = 0; i < SET_COUNT; i++) {
      if (pinned >> i & 1)
        assert_true(sets[i].is_chosen);
      else if (sets[i].is_chosen)
        assert_int_not_equal(union_without(sets, i), all);
    }
    for (size_t i = 0; i < SET_COUNT; i++)
      vec_free(&elements[i]);
  }
}

TEST(prefers_the_cheaper_of_equals) {
  Indices elements = {(uint32_t[]){0, 1}, 2, 2};
  CoverSet sets[] = {{&elements, 3, false}, {&elements, 2, false}, {&elements, 4, false}};
  cover_choose(sets, COUNT_OF(sets), 2);
  assert_true(!sets[0].is_chosen && sets[1].is_chosen && !sets[2].is_chosen);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(covers_everything_with_no_set_to_spare),
                                     cmocka_unit_test(prefers_the_cheaper_of_equals)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
