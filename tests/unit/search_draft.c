#include "unit.h"

#include "abi/node_apply.h"
#include "base/random.h"
#include "search/lengths.h"
#include "solver/draft.h"

static void assert_text(const Bytes *draft, const char *expected) {
  assert_int_equal(draft->count, strlen(expected));
  assert_memory_equal(draft->items, expected, draft->count);
}

static void apply(Bytes *draft, const char *input, const Node *nodes, const Assignment *changes,
                  size_t count) {
  Formula formula = {
      .nodes = nodes, .input = (const uint8_t *)input, .input_size = (uint32_t)strlen(input)};
  Answer answer = {0};
  vec_append(&answer.changes, changes, count);
  draft_apply(draft, &formula, &answer, '.');
  vec_free(&answer.changes);
}

TEST(changes_of_size_leave_each_other_alone) {
  const Node nodes[] = {{0},
                        {.op = NODE_LENGTH, .width = 64, .a = 0, .value = 3},
                        {.op = NODE_NUMERAL, .width = 32, .detail = 10, .a = 4, .b = 2},
                        {.op = NODE_BYTE, .width = 8, .a = 7},
                        {.op = NODE_LENGTH, .width = 64, .b = 1, .value = 8}};
  Bytes draft = {0};
  apply(&draft, "key=12;x", nodes, (Assignment[]){{1, 5}, {3, 'y'}, {2, (uint32_t)-345}}, 3);
  assert_text(&draft, "keyyy=-345;y");
  apply(&draft, "key=12;x", nodes, (Assignment[]){{4, 9}, {2, 7}, {1, 1}}, 3);
  assert_text(&draft, "k=7;x....");
  vec_free(&draft);
}

TEST(a_numeral_reads_back_as_its_value) {
  Random random = {1};
  Bytes draft = {0};
  for (int round = 0; round < 5000; round++) {
    uint8_t base = (uint8_t[]){0, 2, 8, 10, 16, 36}[random_below(&random, 6)];
    uint64_t value = random_next(&random) >> random_below(&random, 64);
    if (!base)
      value = node_from_double((double)(int64_t)value / (1 + random_below(&random, 1000)), 64);
    const Node nodes[] = {{0}, {.op = NODE_NUMERAL, .width = 64, .detail = base, .b = 1}};
    apply(&draft, "0", nodes, &(Assignment){1, value}, 1);
    vec_push(&draft, 0);
    const char *text = (const char *)draft.items;
    assert_int_equal(base ? strtoull(text, NULL, base) : node_from_double(strtod(text, NULL), 64),
                     value);
  }
  vec_free(&draft);
}

TEST(a_word_is_kept_apart_from_others) {
  Bytes draft = {0};
  draft_set(&draft, (const uint8_t *)"ab(c", 4);
  assert_int_equal(draft_insert_apart(&draft, 1, (const uint8_t *)"x", 1), 3);
  assert_int_equal(draft_insert_apart(&draft, 99, (const uint8_t *)")", 1), 8);
  assert_text(&draft, "a x b(c)");
  vec_free(&draft);
}

/* An outer big-endian length around an inner little-endian one, and a byte after both. */
static Bytes nest(uint32_t size) {
  Bytes bytes = {0};
  vec_append(&bytes, ((uint8_t[]){(size + 2) >> 8, size + 2, size, size >> 8}), 4);
  draft_fill(&bytes, 4, 'x', size);
  vec_push(&bytes, '$');
  return bytes;
}

TEST(nested_lengths_follow_their_content) {
  Random random = {1};
  for (int round = 0; round < 2000; round++) {
    uint32_t before = random_below(&random, 600), after = random_below(&random, 600);
    Bytes input = nest(before), expected = nest(after), draft = nest(before), cut = nest(before);
    Spans spans = {(Span[]){{0, 2, true, 1, 2, before + 4}, {2, 2, false, 1, 4, before + 4}}, 2, 2};
    draft_replace(&draft, 4, before, expected.items + 4, after);
    lengths_adjust(&spans, &input, &draft);
    assert_memory_equal(draft.items, expected.items, expected.count);
    if (after < before) {
      lengths_shrink(&spans, &cut, 4 + after, before - after + 1);
      assert_memory_equal(cut.items, expected.items, 4);
    }
    vec_free(&input);
    vec_free(&expected);
    vec_free(&draft);
    vec_free(&cut);
  }
}

TEST(a_length_that_was_solved_for_resizes_its_content) {
  Random random = {1};
  Bytes draft = {0};
  for (int round = 0; round < 2000; round++) {
    uint32_t before = random_below(&random, 600), after = random_below(&random, 600);
    Bytes input = nest(before), expected = nest(after), answer = nest(before);
    Spans spans = {(Span[]){{0, 2, true, 1, 2, before + 4}, {2, 2, false, 1, 4, before + 4}}, 2, 2};
    assert_int_equal(lengths_resize(&spans, &input, &answer, 'x', &draft), 0);
    memcpy(answer.items + 2, expected.items + 2, 2);
    if (after != before) {
      assert_int_equal(lengths_resize(&spans, &input, &answer, 'x', &draft), after + 4);
      assert_int_equal(draft.count, expected.count);
      assert_memory_equal(draft.items, expected.items, expected.count);
    }
    vec_free(&input);
    vec_free(&expected);
    vec_free(&answer);
  }
  vec_free(&draft);
}

TEST(a_count_follows_its_records) {
  Bytes input = {0}, draft = {0};
  draft_set(&input, (const uint8_t *)"\2abcdef$", 8);
  draft_set(&draft, (const uint8_t *)"\2abcxyzxyzdef$", 14);
  Spans spans = {(Span[]){{0, 1, true, 3, 1, 7}}, 1, 1};
  lengths_adjust(&spans, &input, &draft);
  assert_int_equal(draft.items[0], 4);
  lengths_shrink(&spans, &input, 1, 3);
  assert_int_equal(input.items[0], 1);
  vec_free(&input);
  vec_free(&draft);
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
