#include "unit.h"

#include "search/stages/cuts.h"
#include "search/stages/mask.h"
#include "search/stages/pieces.h"
#include "traced.h"

typedef struct {
  const char *needed; /* a candidate is kept if it holds this text */
  unsigned batches;
} Judge;

static void judge_by_text(void *context, Shortened *candidates, size_t count) {
  Judge *judge = context;
  judge->batches++;
  for (size_t i = 0; i < count; i++)
    candidates[i].is_kept = memmem(candidates[i].input.items, candidates[i].input.count,
                                   judge->needed, strlen(judge->needed));
}

static void assert_text(const Bytes *bytes, const char *expected) {
  assert_int_equal(bytes->count, strlen(expected));
  assert_memory_equal(bytes->items, expected, bytes->count);
}

/* A parser that looks for '(' at the start of each record, and for ')' within it. */
static void trace_records(Trace *trace, const char *text) {
  traced_begin(trace, text, strlen(text));
  for (uint32_t offset = 0; text[offset]; offset++) {
    bool starts = !offset || text[offset - 1] == ')';
    traced_test_byte(trace, starts ? 0 : 1, offset, starts ? '(' : ')');
  }
}

TEST(turns_and_names_go_in_two_batches) {
  Sites sites = traced_sites();
  Trace trace = {0};
  ParsePlaces places = {0};
  Map scratch = {0};
  Cuts cuts = {0};
  trace_records(&trace, "(one)(two)(key)(three)(last)");
  places_find(&trace, &places, &scratch);
  cuts_add_turns(&places, &cuts);
  cuts_add_names(&trace, &sites, &cuts);
  cuts_keep_largest(&cuts);
  Judge judge = {"(key)", 0};
  Minimiser minimiser = {&trace.input, .mark = 15, .context = &judge, .judge = judge_by_text};
  assert_true(minimise_by_many(&minimiser, &cuts));
  assert_text(&trace.input, "(key)(a)");
  assert_int_equal(minimiser.mark, 5);
  assert_int_equal(judge.batches, 2);
  vec_free(&cuts);
  map_free(&scratch);
  vec_free(&places);
  trace_free(&trace);
  traced_sites_free(&sites);
}

TEST(the_longest_tail_that_can_go_does) {
  Bytes input = {0};
  Cuts cuts = {0};
  vec_append(&input, "head;;;...................................", 42);
  cuts_add_tails(4, 42, &cuts);
  Minimiser minimiser = {&input, .context = &(Judge){"head;;;", 0}, .judge = judge_by_text};
  assert_true(minimise_by_one(&minimiser, &cuts));
  assert_text(&input, "head;;;.");
  vec_free(&cuts);
  vec_free(&input);
}

TEST(blocks_cover_the_input_and_cutting_keeps_what_is_needed) {
  Random random = {1};
  for (uint32_t size = 5; size < 200; size++) {
    Bytes input = {0};
    Cuts cuts = {0};
    vec_resize(&input, size);
    memcpy(input.items + random_below(&random, size - 1), "ok", 2);
    cuts_add_blocks(size, &cuts);
    uint32_t end = 0;
    vec_each (cut, &cuts) {
      assert_int_equal(cut->offset, end);
      end += cut->size;
    }
    assert_int_equal(end, size);
    Minimiser minimiser = {&input, .context = &(Judge){"ok", 0}, .judge = judge_by_text};
    assert_int_equal(minimise_by_many(&minimiser, &cuts), input.count < size);
    assert_non_null(memmem(input.items, input.count, "ok", 2));
    assert_true(input.count <= 2 * cuts.items[0].size);
    vec_free(&cuts);
    vec_free(&input);
  }
}

/* Frees the pieces. `expected` has them all, with a bar after each. */
static void assert_pieces(const Bytes *input, const Spans *spans, Pieces *pieces,
                          const char *expected) {
  Bytes all = {0}, candidate = {0};
  vec_each (piece, pieces) {
    piece_take(*piece, input, spans, &candidate);
    vec_append(&all, candidate.items, candidate.count);
    vec_push(&all, '|');
  }
  assert_text(&all, expected);
  vec_free(&all);
  vec_free(&candidate);
  vec_free(pieces);
}

TEST(a_sample_falls_into_lines_and_turns_and_its_lengths_follow) {
  Sites sites = traced_sites();
  Trace trace = {0};
  ParsePlaces places = {0};
  Map scratch = {0};
  Pieces pieces = {0};
  trace_records(&trace, "(one)(two)(end)");
  places_find(&trace, &places, &scratch);
  pieces_add_turns(&places, &pieces);
  assert_pieces(&trace.input, &(Spans){0}, &pieces, "(one)(end)|(two)(end)|");
  Bytes lines = {(uint8_t *)"a\nb\nc", 5, 0}, counted = {(uint8_t *)"8abcdefgh.", 10, 0};
  pieces_add_lines(&lines, &pieces);
  assert_pieces(&lines, &(Spans){0}, &pieces, "a\n|b\nc|b\n|a\nc|c|a\nb\n|");
  Spans spans = {&(Span){.field_size = 1, .unit = 1, .start = 1, .end = 9}, 1, 0};
  pieces_add_beginnings(counted.count, &spans, &pieces);
  assert_pieces(&counted, &spans, &pieces, "4abcd|4abcd.|");
  map_free(&scratch);
  vec_free(&places);
  trace_free(&trace);
  traced_sites_free(&sites);
}

TEST(a_mask_offers_every_free_byte_and_no_fixed_one) {
  enum { SIZE = 40 };
  Random random = {2};
  for (int round = 0; round < 50; round++) {
    bool is_free[SIZE], was_offered[SIZE] = {0};
    Mask mask = {0};
    for (uint32_t i = 0; i < SIZE; i++)
      mask_add(&mask, (Stretch){i, i + 1}, is_free[i] = random_one_in(&random, 2));
    for (int pick = 0; pick < 1000; pick++) {
      Stretch stretch = mask_pick(&mask, SIZE, &random);
      memset(was_offered + stretch.start, true, stretch.end - stretch.start);
    }
    assert_memory_equal(was_offered, is_free, sizeof is_free);
    vec_free(&mask.free);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(turns_and_names_go_in_two_batches),
      cmocka_unit_test(the_longest_tail_that_can_go_does),
      cmocka_unit_test(blocks_cover_the_input_and_cutting_keeps_what_is_needed),
      cmocka_unit_test(a_sample_falls_into_lines_and_turns_and_its_lengths_follow),
      cmocka_unit_test(a_mask_offers_every_free_byte_and_no_fixed_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
