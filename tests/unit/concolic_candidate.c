#include "unit.h"

#include "abi/node_apply.h"
#include "base/random.h"
#include "concolic/lengths.h"
#include "solver/candidate.h"

static void assert_text(const Bytes *candidate, const char *expected) {
  assert_int_equal(candidate->count, strlen(expected));
  assert_memory_equal(candidate->items, expected, candidate->count);
}

static void apply(Bytes *candidate, const char *input, const Node *nodes, const Assignment *changes,
                  size_t count) {
  Formula formula = {
      .nodes = nodes, .input = (const uint8_t *)input, .input_size = (uint32_t)strlen(input)};
  Answer answer = {0};
  vec_append(&answer.changes, changes, count);
  candidate_apply(candidate, &formula, &answer, '.');
  vec_free(&answer.changes);
}

TEST(changes_of_size_leave_each_other_alone) {
  const Node nodes[] = {{0},
                        {.op = NODE_LENGTH, .width = 64, .a = 0, .value = 3},
                        {.op = NODE_NUMERAL, .width = 32, .detail = 10, .a = 4, .b = 2},
                        {.op = NODE_BYTE, .width = 8, .a = 7},
                        {.op = NODE_LENGTH, .width = 64, .b = 1, .value = 8}};
  Bytes candidate = {0};
  apply(&candidate, "key=12;x", nodes, (Assignment[]){{1, 5}, {3, 'y'}, {2, (uint32_t)-345}}, 3);
  assert_text(&candidate, "keyyy=-345;y");
  apply(&candidate, "key=12;x", nodes, (Assignment[]){{4, 9}, {2, 7}, {1, 1}}, 3);
  assert_text(&candidate, "k=7;x....");
  vec_free(&candidate);
}

TEST(a_numeral_reads_back_as_its_value) {
  Random random = {1};
  Bytes candidate = {0};
  for (int round = 0; round < 5000; round++) {
    uint8_t base = (uint8_t[]){0, 2, 8, 10, 16, 36}[random_below(&random, 6)];
    uint64_t value = random_next(&random) >> random_below(&random, 64);
    if (!base)
      value = node_from_double((double)(int64_t)value / (1 + random_below(&random, 1000)), 64);
    const Node nodes[] = {{0}, {.op = NODE_NUMERAL, .width = 64, .detail = base, .b = 1}};
    apply(&candidate, "0", nodes, &(Assignment){1, value}, 1);
    vec_push(&candidate, 0);
    const char *text = (const char *)candidate.items;
    assert_int_equal(base ? strtoull(text, NULL, base) : node_from_double(strtod(text, NULL), 64),
                     value);
  }
  vec_free(&candidate);
}

TEST(a_word_is_kept_apart_from_others) {
  Bytes candidate = {0};
  candidate_set(&candidate, (const uint8_t *)"ab(c", 4);
  assert_int_equal(candidate_insert_apart(&candidate, 1, (const uint8_t *)"x", 1), 3);
  assert_int_equal(candidate_insert_apart(&candidate, 99, (const uint8_t *)")", 1), 8);
  assert_text(&candidate, "a x b(c)");
  vec_free(&candidate);
}

/* An outer big-endian length around an inner little-endian one, and a byte after both. */
static Bytes nest(uint32_t size) {
  Bytes bytes = {0};
  vec_append(&bytes, ((uint8_t[]){(size + 2) >> 8, size + 2, size, size >> 8}), 4);
  candidate_fill(&bytes, 4, 'x', size);
  vec_push(&bytes, '$');
  return bytes;
}

TEST(nested_lengths_follow_their_content) {
  Random random = {1};
  for (int round = 0; round < 2000; round++) {
    uint32_t before = random_below(&random, 600), after = random_below(&random, 600);
    Bytes input = nest(before), expected = nest(after), candidate = nest(before),
          cut = nest(before);
    Spans spans = {(Span[]){{0, 2, true, 1, 2, before + 4}, {2, 2, false, 1, 4, before + 4}}, 2, 2};
    candidate_replace(&candidate, 4, before, expected.items + 4, after);
    lengths_adjust(&spans, &input, &candidate);
    assert_memory_equal(candidate.items, expected.items, expected.count);
    if (after < before) {
      lengths_shrink(&spans, &cut, 4 + after, before - after + 1);
      assert_memory_equal(cut.items, expected.items, 4);
    }
    vec_free(&input);
    vec_free(&expected);
    vec_free(&candidate);
    vec_free(&cut);
  }
}

TEST(a_length_that_was_solved_for_resizes_its_content) {
  Random random = {1};
  Bytes candidate = {0};
  for (int round = 0; round < 2000; round++) {
    uint32_t before = random_below(&random, 600), after = random_below(&random, 600);
    Bytes input = nest(before), expected = nest(after), answer = nest(before);
    Spans spans = {(Span[]){{0, 2, true, 1, 2, before + 4}, {2, 2, false, 1, 4, before + 4}}, 2, 2};
    assert_int_equal(lengths_resize(&spans, &input, &answer, 'x', &candidate), 0);
    memcpy(answer.items + 2, expected.items + 2, 2);
    if (after != before) {
      assert_int_equal(lengths_resize(&spans, &input, &answer, 'x', &candidate), after + 4);
      assert_int_equal(candidate.count, expected.count);
      assert_memory_equal(candidate.items, expected.items, expected.count);
    }
    vec_free(&input);
    vec_free(&expected);
    vec_free(&answer);
  }
  vec_free(&candidate);
}

TEST(a_count_follows_its_records) {
  Bytes input = {0}, candidate = {0};
  candidate_set(&input, (const uint8_t *)"\2abcdef$", 8);
  candidate_set(&candidate, (const uint8_t *)"\2abcxyzxyzdef$", 14);
  Spans spans = {(Span[]){{0, 1, true, 3, 1, 7}}, 1, 1};
  lengths_adjust(&spans, &input, &candidate);
  assert_int_equal(candidate.items[0], 4);
  lengths_shrink(&spans, &input, 1, 3);
  assert_int_equal(input.items[0], 1);
  vec_free(&input);
  vec_free(&candidate);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(changes_of_size_leave_each_other_alone),
      cmocka_unit_test(a_numeral_reads_back_as_its_value),
      cmocka_unit_test(a_word_is_kept_apart_from_others),
      cmocka_unit_test(nested_lengths_follow_their_content),
      cmocka_unit_test(a_length_that_was_solved_for_resizes_its_content),
      cmocka_unit_test(a_count_follows_its_records)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
