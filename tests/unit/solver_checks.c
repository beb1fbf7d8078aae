/* The kinds of check that parsers make, each of which the cheap layers must get through. */
#include "unit.h"

#include "sketch.h"

#include "solver/solver.h"

enum { MAX_LENGTH = 1000 };

static Sketch the_sketch, *const s = &the_sketch;
static Indices assumed;
static Answer answer;

static int clean_up(void **state __attribute__((unused))) {
  sketch_free(s);
  vec_free(&assumed);
  vec_free(&answer.changes);
  return 0;
}

static uint64_t value_of(NodeId id) {
  return sketch_at(s, id)->value;
}

static void assume(NodeId condition) {
  assert_true(value_of(condition));
  vec_push(&assumed, condition);
}

/* Solves after the assumptions, and gives the sketch's variables their new values. */
static bool solve_goal(Goal goal, bool may_use_z3) {
  static const uint64_t one = 1;
  Solver *solver = solver_new(MAX_LENGTH, 1);
  Formula formula = sketch_formula(s);
  solver_begin(solver, &formula);
  vec_each (condition, &assumed)
    solver_assume(solver, (Goal){*condition, &one, 1, false});
  bool found = solver_find(solver, goal, may_use_z3, &answer);
  solver_free(solver);
  if (!found)
    return false;
  vec_each (change, &answer.changes)
    sketch_at(s, change->variable)->value = change->value;
  sketch_evaluate(s);
  assert_true(goal_accepts(goal, value_of(goal.node)));
  vec_each (condition, &assumed)
    assert_true(value_of(*condition) || !answer.keeps_prefix);
  return true;
}

static bool solve(NodeId condition, bool may_use_z3) {
  return solve_goal((Goal){condition, &(uint64_t){1}, 1, false}, may_use_z3);
}

static void expect_solved(NodeId condition) {
  assert_true(solve(condition, false));
  assert_true(answer.keeps_prefix);
}

static NodeId equals(NodeId a, uint64_t b) {
  return sketch_test(s, NODE_UCMP, EQUAL, a, b);
}

static NodeId new_byte_as_int(uint8_t value) {
  return sketch_unary(s, NODE_ZEXT, 32, sketch_word(s, 8, value));
}

static NodeId hash_of_new_bytes(unsigned count) {
  NodeId sum = sketch_constant(s, 32, 0);
  for (unsigned i = 0; i < count; i++) {
    NodeId scaled = sketch_with(s, NODE_MUL, sum, 31);
    sum = sketch_binary(s, NODE_ADD, scaled, new_byte_as_int(0));
  }
  return sum;
}

TEST(letters_then_digits_then_printable) {
  NodeId byte = new_byte_as_int(0);
  expect_solved(sketch_test(s, NODE_SCMP, GREATER, byte, 0));
  assert_in_range(value_of(byte) | 0x20, 'a', 'z');
  expect_solved(sketch_test(s, NODE_SCMP, LESS, byte, 'A'));
  assert_in_range(value_of(byte), '0', '9');
  expect_solved(sketch_test(s, NODE_SCMP, LESS, byte, '0'));
  assert_in_range(value_of(byte), ' ', '/');
}

TEST(the_goal_alone_when_the_prefix_forbids_it) {
  NodeId byte = new_byte_as_int('a'), word = sketch_word(s, 32, 7);
  assume(equals(byte, 'a'));
  assume(sketch_test(s, NODE_UCMP, LESS, word, 10));
  assert_true(solve(equals(byte, 'b'), false) && !answer.keeps_prefix);
  assert_true(solve(equals(word, 5000), true) && !answer.keeps_prefix);
  assert_false(solve(equals(byte, 256), true));
}

TEST(arithmetic_on_a_word) {
  NodeId word = sketch_word(s, 32, 0);
  expect_solved(equals(sketch_with(s, NODE_ADD, sketch_with(s, NODE_MUL, word, 3), 1), 0xdeadbeef));
  expect_solved(
      equals(sketch_with(s, NODE_XOR, sketch_unary(s, NODE_BSWAP, 32, word), 77), 123456));
  expect_solved(equals(sketch_with(s, NODE_SDIV, word, 1000), -4321));
  expect_solved(equals(sketch_with(s, NODE_UREM, word, 65521), 54321));
  assert_int_equal(answer.layer, LAYER_INVERSION);
}

TEST(the_boundary_without_overflow) {
  NodeId count = sketch_word(s, 32, 1);
  expect_solved(sketch_test(s, NODE_UCMP, GREATER, sketch_with(s, NODE_MUL, count, 12), 100000));
  assert_int_equal(value_of(count), 8334);
}

TEST(a_bit_field_leaves_its_neighbours) {
  NodeId word = sketch_word(s, 16, 5);
  expect_solved(equals(sketch_unary(s, NODE_SEXT, 32, sketch_with(s, NODE_ASHR, word, 3)), -1234));
  assert_int_equal(value_of(word) & 7, 5);
}

TEST(a_word_put_together_with_shifts) {
  NodeId word = new_byte_as_int('x');
  for (int i = 0; i < 3; i++) {
    NodeId shifted = sketch_with(s, NODE_SHL, word, 8);
    word = sketch_binary(s, i % 2 ? NODE_OR : NODE_ADD, shifted, new_byte_as_int('x'));
  }
  expect_solved(equals(word, 0x89504e47));
}

TEST(digits_summed_by_the_program) {
  NodeId number = sketch_constant(s, 32, 0);
  for (int i = 0; i < 6; i++) {
    NodeId digit = sketch_with(s, NODE_ADD, new_byte_as_int('1'), -'0');
    assume(sketch_test(s, NODE_UCMP, LESS, digit, 10));
    number = sketch_binary(s, NODE_ADD, sketch_with(s, NODE_MUL, number, 10), digit);
  }
  expect_solved(equals(number, 904711));
  expect_solved(sketch_test(s, NODE_SCMP, LESS, number, 65536));
}

TEST(a_checksum_is_stored_and_repaired) {
  NodeId stored = sketch_word(s, 32, 1), sum = hash_of_new_bytes(200);
  NodeId matches = sketch_compare(s, NODE_UCMP, EQUAL, sum, stored);
  expect_solved(matches);
  assert_int_equal(answer.changes.count, 1);
  assume(matches);
  expect_solved(equals(s->variables.items[4], 'O'));
  expect_solved(
      equals(sketch_binary(s, NODE_CONCAT, s->variables.items[9], s->variables.items[8]), 0x1234));
}

TEST(a_length_follows_its_field) {
  NodeId offset = sketch_word(s, 32, 4), size = sketch_word(s, 32, 4);
  NodeId length = sketch_variable(s, NODE_LENGTH, 32, 16);
  assume(equals(offset, 4));
  assume(
      sketch_compare(s, NODE_UCMP, LESS | EQUAL, sketch_binary(s, NODE_ADD, offset, size), length));
  expect_solved(equals(size, 500));
  assert_int_equal(value_of(length), 504);
  assert_false(solve(sketch_test(s, NODE_UCMP, GREATER, length, MAX_LENGTH), true));
}

TEST(two_large_fields_shrink_together) {
  NodeId offset = sketch_word(s, 32, 0x41414141), size = sketch_word(s, 32, 0x41414141);
  expect_solved(sketch_test(s, NODE_UCMP, LESS, sketch_binary(s, NODE_ADD, offset, size), 200));
  assert_true(value_of(offset) < 200 && value_of(size) < 200);
}

TEST(alignment_and_ranges_are_kept) {
  NodeId word = sketch_word(s, 32, 8);
  assume(equals(sketch_with(s, NODE_AND, word, 3), 0));
  assume(sketch_test(s, NODE_UCMP, LESS, word, 70010));
  expect_solved(sketch_test(s, NODE_UCMP, GREATER, word, 70000));
}

TEST(narrow_ranges_of_floats) {
  NodeId number = sketch_word(s, 64, plain_bits(1e9, 64));
  assume(sketch_test(s, NODE_FCMP, GREATER, number, plain_bits(3.14, 64)));
  expect_solved(sketch_test(s, NODE_FCMP, LESS, number, plain_bits(3.15, 64)));
  NodeId fixed = sketch_unary(s, NODE_SIGNED_TO_FLOAT, 64, sketch_word(s, 32, 0));
  fixed = sketch_with(s, NODE_FDIV, fixed, plain_bits(65536, 64));
  fixed = sketch_unary(s, NODE_FLOAT_RESIZE, 32, fixed);
  expect_solved(sketch_test(s, NODE_FCMP, LESS, fixed, plain_bits(-2.2, 32)));
  expect_solved(equals(sketch_unary(s, NODE_FLOAT_TO_INTEGER, 32, fixed), 1234));
}

TEST(a_numeral_read_twice_is_one_variable) {
  Node numeral = {.op = NODE_NUMERAL, .width = 64, .b = 1, .detail = 10, .value = 1};
  NodeId first = sketch_add(s, numeral), second = sketch_add(s, numeral);
  assert_false(solve(sketch_compare(s, NODE_SCMP, LESS, first, second), true));
  expect_solved(equals(first, 4711));
}

TEST(the_cases_and_default_of_a_switch) {
  const uint64_t cases[] = {0x10000, 0x10001, 0xffff, 0x61626364};
  NodeId word = sketch_word(s, 32, 0x10000);
  assert_true(solve_goal((Goal){word, cases, 4, true}, false));
  assert_true(solve_goal((Goal){word, cases + 3, 1, false}, false));
}

TEST(z3_takes_what_is_left) {
  NodeId word = sketch_word(s, 32, 0), unrelated = sketch_word(s, 8, 9);
  NodeId mixed = sketch_binary(s, NODE_ADD, word, sketch_with(s, NODE_LSHR, word, 3));
  assume(sketch_compare(s, NODE_UCMP, LESS | GREATER, s->variables.items[0], unrelated));
  assert_true(solve(equals(mixed, 0x12345678 + (0x12345678 >> 3)), true));
  assert_int_equal(answer.layer, LAYER_Z3);
  assert_int_equal(value_of(unrelated), 9);
}

TEST(a_very_deep_chain_is_given_up) {
  NodeId sum = hash_of_new_bytes(100000);
  assume(equals(sum, 0));
  assert_false(solve(equals(sum, 1), true));
}

#define CHECK(name) cmocka_unit_test_teardown(name, clean_up)

int main(void) {
  const struct CMUnitTest tests[] = {
      CHECK(letters_then_digits_then_printable),
      CHECK(the_goal_alone_when_the_prefix_forbids_it),
      CHECK(arithmetic_on_a_word),
      CHECK(the_boundary_without_overflow),
      CHECK(a_bit_field_leaves_its_neighbours),
      CHECK(a_word_put_together_with_shifts),
      CHECK(digits_summed_by_the_program),
      CHECK(a_checksum_is_stored_and_repaired),
      CHECK(a_length_follows_its_field),
      CHECK(two_large_fields_shrink_together),
      CHECK(alignment_and_ranges_are_kept),
      CHECK(narrow_ranges_of_floats),
      CHECK(a_numeral_read_twice_is_one_variable),
      CHECK(the_cases_and_default_of_a_switch),
      CHECK(z3_takes_what_is_left),
      CHECK(a_very_deep_chain_is_given_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
