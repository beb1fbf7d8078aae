#include "unit.h"

#include "campaign/bridge/mutate.h"
#include "search/core/shelf.h"
#include "search/tuning.h"

#include <string.h>

/* Fixed bytes are capitals, and nothing else is. */
static MaskedInput random_masked(Random *random) {
  MaskedInput input = {.size = random_below(random, 30)};
  for (uint32_t i = 0; i < input.size; i++) {
    input.is_free[i] = random_one_in(random, 3);
    input.bytes[i] = (uint8_t)((input.is_free[i] ? 'a' : 'A') + random_below(random, 26));
  }
  return input;
}

/* Whether the mutant is the input with bytes put in at `place`, which must not split fixed ones. */
static bool has_insertion(const MaskedInput *input, const uint8_t *mutant, size_t size,
                          size_t place) {
  size_t rest = input->size - place;
  return (!rest || input->is_free[place]) && memcmp(mutant, input->bytes, place) == 0 &&
         memcmp(mutant + size - rest, input->bytes + place, rest) == 0;
}

TEST(mutants_keep_the_fixed_bytes) {
  Random random = {5};
  const uint8_t donor[] = "0123456789012345678901234567890123456789";
  unsigned changed = 0, borrowed = 0;
  for (int round = 0; round < 3000; round++) {
    MaskedInput input = random_masked(&random);
    uint8_t mutant[MUTANT_SIZE_LIMIT];
    size_t size =
        mutate_masked(&input, donor, random_below(&random, sizeof donor), &random, mutant);
    bool is_right = false;
    for (size_t place = 0; size > input.size && place <= input.size; place++)
      is_right |= has_insertion(&input, mutant, size, place);
    for (size_t i = 0; size == input.size && i < size; i++)
      assert_true(input.is_free[i] || mutant[i] == input.bytes[i]);
    assert_true(is_right || size == input.size);
    changed += size != input.size || memcmp(mutant, input.bytes, size) != 0;
    borrowed += memmem(mutant, size, "345", 3) != NULL;
  }
  assert_true(changed > 2900 && borrowed > 100);
}

TEST(the_shelf_keeps_the_rarest_and_gives_them_first) {
  enum { COUNT = 101 };
  Shelf *shelf = shelf_new();
  MaskedInput input = {0};
  for (uint32_t i = 0; i < COUNT; i++) {
    input.mutants = i * 37 % COUNT;
    shelf_put(shelf, &input);
  }
  for (uint32_t i = 1; i <= RARE_SHELF_SIZE; i++) {
    assert_true(shelf_take(shelf, &input));
    assert_int_equal(input.mutants, COUNT - i);
  }
  assert_false(shelf_take(shelf, &input));
  shelf_free(shelf);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mutants_keep_the_fixed_bytes),
      cmocka_unit_test(the_shelf_keeps_the_rarest_and_gives_them_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
