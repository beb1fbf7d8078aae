#include "unit.h"

#include "corpus/input_list.h"
#include "search/mutators/harvest.h"
#include "search/mutators/mutator.h"
#include "searching.h"

typedef struct {
  Searching searching;
  Control control;
  Tally tries;
  Frontier frontier;
  Random random;
  Pace pace;
  PartCounts counts[PART_COUNT];
  Bypasses bypasses;
  uint8_t watched[TRACED_SITES];
  Trace trace;
  Entry entry;
  Mutation mutation;
  InputList made[PART_COUNT];
} Bench;

static void collect(void *context, const Bytes *candidate, Origin origin) {
  Bench *bench = context;
  input_list_add(&bench->made[origin.maker], candidate->items, candidate->count);
}

static Bench *begin(const char *disabled) {
  Bench *bench = memory_new(1, sizeof *bench);
  Searching *searching = &bench->searching;
  searching_begin(searching, disabled);
  bench->tries = tally_new();
  bench->frontier = (Frontier){.setting = &searching->setting,
                               .seeds = searching->seeds,
                               .feedback = searching->feedback,
                               .reaching = searching->reaching};
  Means means = {.setting = &searching->setting,
                 .tries = &bench->tries,
                 .fragments = fragments_new(),
                 .words = words_new(NULL, NULL),
                 .frontier = &bench->frontier,
                 .solver = solver_new(4096, 0),
                 .random = &bench->random,
                 .pace = &bench->pace,
                 .counts = bench->counts,
                 .bypasses = &bench->bypasses,
                 .watched = bench->watched};
  bench->pace =
      (Pace){.setting = means.setting, .control = &bench->control, .solver = means.solver};
  bench->mutation = (Mutation){.means = means, .trace = &bench->trace};
  return bench;
}

static void end(Bench *bench) {
  for (PartId id = 0; id < PART_COUNT; id++)
    input_list_free(&bench->made[id]);
  solver_free(bench->mutation.means.solver);
  words_free(bench->mutation.means.words);
  fragments_free(bench->mutation.means.fragments);
  mutation_free(&bench->mutation);
  trace_free(&bench->trace);
  vec_free(&bench->bypasses);
  tally_free(&bench->tries);
  searching_end(&bench->searching);
  free(bench);
}

/* Has every mutator work on the bench's trace. */
static void mutate(Bench *bench, Pass pass) {
  bench->entry = (Entry){.input = bench->trace.input, .rank = RANK_POINT, .is_valid = true};
  mutation_begin(&bench->mutation, &bench->entry, pass, (Sink){.take = collect, .context = bench});
  mutation_find_places(&bench->mutation);
  harvest_fragments(&bench->mutation);
  mutators_walk(&bench->mutation, 0);
  mutators_run_on_whole(&bench->mutation);
}

static bool made(const Bench *bench, PartId maker, const char *text) {
  vec_each (candidate, &bench->made[maker])
    if (candidate->count == strlen(text) && memcmp(candidate->items, text, candidate->count) == 0)
      return true;
  return false;
}

static void trace_two_tests(Bench *bench) {
  traced_begin(&bench->trace, "xyz.", 4);
  traced_test_byte(&bench->trace, 0, 0, '<');
  NodeId field = traced_short(&bench->trace, 1);
  traced_test(&bench->trace, 1, field, traced_constant(&bench->trace, 16, 'P' | 'K' << 8));
}

TEST(a_branch_is_turned_and_a_new_byte_gets_other_tails) {
  Bench *bench = begin(NULL);
  trace_two_tests(bench);
  mutate(bench, PASS_FIRST);
  assert_true(made(bench, PART_BRANCH, "<yz."));
  assert_true(made(bench, PART_BRANCH, "<xyz."));
  assert_true(made(bench, PART_BRANCH, "xPK."));
  end(bench);
}

TEST(a_bypassed_branch_and_a_disabled_mutator_make_nothing) {
  Bench *bench = begin(NULL), *without = begin("branch");
  vec_push(&bench->bypasses, (Bypass){1, 0});
  trace_two_tests(bench);
  trace_two_tests(without);
  mutate(bench, PASS_FIRST);
  mutate(without, PASS_FIRST);
  assert_true(made(bench, PART_BRANCH, "<yz.") && !made(bench, PART_BRANCH, "xPK."));
  assert_int_equal(without->made[PART_BRANCH].count, 0);
  end(bench);
  end(without);
}

TEST(what_is_common_is_tried_ever_less_often) {
  Bench *bench = begin("splice,name");
  trace_two_tests(bench);
  for (int visit = 0; visit < 1000; visit++)
    mutate(bench, PASS_AGAIN);
  assert_in_range(bench->made[PART_BRANCH].count, 20, 120);
  end(bench);
}

TEST(a_token_is_replaced_once_and_everywhere) {
  Bench *bench = begin(NULL);
  traced_begin(&bench->trace, "<a>ab</a>", 9);
  vec_append(&bench->trace.texts, "body", 4);
  traced_event(&bench->trace,
               (Event){.kind = EVENT_TOKEN, .is_whole = true, .offset = 1, .size = 1, .b = 4});
  mutate(bench, PASS_FIRST);
  assert_true(made(bench, PART_TOKEN, "<body>ab</a>"));
  assert_true(made(bench, PART_TOKEN, "<body>ab</body>"));
  end(bench);
}

TEST(values_are_solved_for_or_found_in_the_input) {
  Bench *bench = begin(NULL);
  Trace *trace = &bench->trace;
  traced_begin(trace, "5.AB", 4);
  traced_event(
      trace, (Event){.kind = EVENT_AMOUNT, .node = traced_byte(trace, 0), .offset = TRACE_NOWHERE});
  traced_event(trace,
               (Event){.kind = EVENT_HIDDEN_COMPARE, .node = traced_byte(trace, 1), .a = '='});
  traced_event(
      trace, (Event){.kind = EVENT_OPERANDS, .size = 2, .a = 'A' << 8 | 'B', .b = 'O' << 8 | 'K'});
  mutate(bench, PASS_FIRST);
  assert_true(made(bench, PART_EXTREME, "6.AB") && made(bench, PART_EXTREME, "\xff.AB"));
  assert_true(made(bench, PART_COMPARE, "5=AB"));
  assert_true(made(bench, PART_OPERAND, "5.OK"));
  end(bench);
}

/* A parser of statements that each begin at site 0 and end with a semicolon. */
static void trace_statements(Trace *trace, const char *text) {
  traced_begin(trace, text, strlen(text));
  for (uint32_t offset = 0; text[offset]; offset++) {
    if (!offset || text[offset - 1] == ';')
      traced_test_byte(trace, 0, offset, '#');
    traced_test_byte(trace, 1, offset, ';');
  }
}

TEST(fragments_and_names_move_to_where_they_fit) {
  Bench *bench = begin(NULL);
  trace_statements(&bench->trace, "new;x;");
  mutate(bench, PASS_FIRST);
  trace_statements(&bench->trace, "one;two;");
  for (int visit = 0; visit < 30; visit++)
    mutate(bench, PASS_AGAIN);
  assert_true(made(bench, PART_SPLICE, "one;new;two;"));
  assert_true(made(bench, PART_SPLICE, "one;one;two;"));
  assert_true(made(bench, PART_NAME, "two;two;"));
  end(bench);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_branch_is_turned_and_a_new_byte_gets_other_tails),
      cmocka_unit_test(a_bypassed_branch_and_a_disabled_mutator_make_nothing),
      cmocka_unit_test(what_is_common_is_tried_ever_less_often),
      cmocka_unit_test(a_token_is_replaced_once_and_everywhere),
      cmocka_unit_test(values_are_solved_for_or_found_in_the_input),
      cmocka_unit_test(fragments_and_names_move_to_where_they_fit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
