#include "unit.h"

#include "sketch.h"

#include "solver/digits.h"

#include <stdio.h>

/* What a loop over the digits after the first byte of `text` computes. */
static NodeId read_digits(Sketch *sketch, const char *text, unsigned base) {
  sketch_variable(sketch, NODE_BYTE, 8, *text);
  NodeId number = sketch_constant(sketch, 32, 0);
  for (const char *at = text + 1; *at != ';'; at++) {
    NodeId byte = sketch_unary(sketch, NODE_ZEXT, 32, sketch_variable(sketch, NODE_BYTE, 8, *at));
    number = sketch_binary(sketch, NODE_ADD, sketch_with(sketch, NODE_MUL, number, base),
                           sketch_with(sketch, NODE_SUB, byte, *at > '9' ? 'a' - 10 : '0'));
  }
  return number;
}

static bool respell(Bytes *candidate, const Sketch *sketch, const char *text, NodeId test,
                    uint64_t wanted, uint32_t turn) {
  Formula formula = sketch_formula(sketch);
  formula.input = (const uint8_t *)text;
  formula.input_size = (uint32_t)strlen(text);
  Change change;
  Goal goal = {.node = test, .values = &wanted, .value_count = 1};
  return digits_respell(candidate, &formula, goal, turn, &change);
}

static bool reads_as(Bytes *candidate, unsigned base, uint64_t number) {
  char *end;
  vec_push(candidate, 0);
  return *candidate->items == '#' &&
         strtoull((char *)candidate->items + 1, &end, (int)base) == number && !strcmp(end, ";");
}

TEST(some_turn_spells_the_nearest_number_that_meets_the_goal) {
  Sketch sketch = {.random = {1}};
  Bytes candidate = {0};
  for (int round = 0; round < 5000; round++) {
    unsigned base = (unsigned[]){8, 10, 16}[random_below(&sketch.random, 3)];
    uint32_t now = random_below(&sketch.random, 300), offset = random_below(&sketch.random, 9);
    uint32_t limit = now + 1 + random_below(&sketch.random, 1 << 24);
    char text[16];
    snprintf(text, sizeof text, base == 8 ? "#%o;" : base == 10 ? "#%u;" : "#%x;", now);
    sketch_clear(&sketch);
    NodeId number = sketch_unary(&sketch, NODE_ZEXT, 64, read_digits(&sketch, text, base));
    NodeId sum = sketch_with(&sketch, NODE_ADD, number, offset);
    bool is_strict = round & 1;
    NodeId is_small =
        sketch_test(&sketch, NODE_UCMP, is_strict ? LESS : LESS | EQUAL, sum, limit + offset);
    bool is_met = false;
    for (uint32_t turn = 0; turn < DIGITS_BASE_COUNT; turn++)
      is_met |= respell(&candidate, &sketch, text, is_small, false, turn) &&
                reads_as(&candidate, base, limit + !is_strict);
    assert_true(is_met);
  }
  vec_free(&candidate);
  sketch_free(&sketch);
}

TEST(a_scaled_number_goes_just_far_enough) {
  Sketch sketch = {0};
  Bytes candidate = {0};
  NodeId offset = sketch_with(&sketch, NODE_MUL, read_digits(&sketch, "#12;", 10), 8);
  NodeId is_past = sketch_test(&sketch, NODE_UCMP, GREATER, offset, 8000);
  assert_true(respell(&candidate, &sketch, "#12;", is_past, true, 0));
  assert_true(reads_as(&candidate, 10, 1001));
  vec_free(&candidate);
  sketch_free(&sketch);
}

TEST(a_value_that_its_bytes_do_not_spell_is_left_alone) {
  Sketch sketch = {0};
  Bytes candidate = {0};
  NodeId test = sketch_test(&sketch, NODE_UCMP, EQUAL, read_digits(&sketch, "#12;", 31), 1000);
  assert_false(respell(&candidate, &sketch, "#12;", test, true, 0));
  sketch_free(&sketch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(some_turn_spells_the_nearest_number_that_meets_the_goal),
      cmocka_unit_test(a_scaled_number_goes_just_far_enough),
      cmocka_unit_test(a_value_that_its_bytes_do_not_spell_is_left_alone)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
