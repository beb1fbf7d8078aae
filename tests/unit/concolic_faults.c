#include "unit.h"

#include "sketch.h"

#include "concolic/faults/triggers.h"

/* A made-up run: its expressions, the tests that it passed, and its checks. */
typedef struct {
  Sketch sketch;
  Trace trace;
  Site site;
  Sites sites;
  Triggers triggers;
} Run;

static void run_begin(Run *run) {
  sketch_clear(&run->sketch);
  run->trace.events.count = run->trace.checks.count = run->trace.nodes.count = 0;
}

static void pass(Run *run, NodeId test) {
  vec_push(&run->trace.events, (Event){.kind = EVENT_BRANCH, .node = test});
}

static void add_check(Run *run, CheckKind kind, CheckRecord check) {
  check.operation = check_operation(0, 1, (uint32_t)run->trace.checks.count, kind);
  check.event = (uint32_t)run->trace.events.count;
  vec_push(&run->trace.checks, check);
}

static const FaultCandidates *run_aim(Run *run, Way way) {
  Trace *trace = &run->trace;
  trace->input.count = 0;
  vec_each (variable, &run->sketch.variables)
    vec_push(&trace->input, (uint8_t)sketch_at(&run->sketch, *variable)->value);
  vec_append(&trace->nodes, run->sketch.nodes.items, run->sketch.nodes.count);
  trace->formula = (Formula){trace->nodes.items, (uint32_t)trace->nodes.count,
                             .input = trace->input.items, .input_size = trace->input.count};
  run->site = (Site){.outcome_count = 2};
  run->sites = (Sites){.sites = {&run->site, 1, 1}};
  Solver *solver = run->triggers.solver ?: solver_new(64, 1);
  journal_free(run->triggers.journal);
  triggers_free(&run->triggers);
  run->triggers =
      (Triggers){trace, &run->sites,          solver, journal_new(), &run->sketch.random, 1 << 16,
                 way,   .z3_steps = INT64_MAX};
  triggers_find(&run->triggers, &(Map){0});
  return &run->triggers.candidates;
}

static void run_free(Run *run) {
  journal_free(run->triggers.journal);
  solver_free(run->triggers.solver);
  triggers_free(&run->triggers);
  trace_free(&run->trace);
  sketch_free(&run->sketch);
}

static uint64_t field_of(const FaultCandidate *candidate, size_t offset, size_t size) {
  uint64_t value = 0;
  memcpy(&value, candidate->input.items + offset, size);
  return value;
}

/* table[(field ^ key) - least], behind a test of that difference from above. */
typedef struct {
  unsigned key, least, most, room;
} Lookup;

/* 1 for past the end, 2 for before the start. */
static unsigned side_left(Lookup lookup, unsigned field) {
  int index = (int)(field ^ lookup.key) - (int)lookup.least;
  return index > (int)lookup.most ? 0 : index >= (int)lookup.room ? 1 : index < 0 ? 2 : 0;
}

TEST(an_index_leaves_on_each_side_that_trying_every_value_finds) {
  Run run = {.sketch.random = {1}};
  Sketch *sketch = &run.sketch;
  for (int round = 0; round < 60; round++) {
    Lookup lookup = {random_below(&sketch->random, 1 << 16), random_below(&sketch->random, 2),
                     .room = 2 + random_below(&sketch->random, 60000)};
    lookup.most = lookup.room - random_below(&sketch->random, 2);
    run_begin(&run);
    NodeId field = sketch_word(sketch, 16, lookup.least ^ lookup.key);
    NodeId wide =
        sketch_unary(sketch, NODE_ZEXT, 32, sketch_with(sketch, NODE_XOR, field, lookup.key));
    NodeId index = sketch_with(sketch, NODE_SUB, wide, lookup.least);
    pass(&run, sketch_test(sketch, NODE_SCMP, GREATER, index, lookup.most));
    NodeId address =
        sketch_with(sketch, NODE_ADD, sketch_unary(sketch, NODE_SEXT, 64, index), 4096);
    add_check(&run, CHECK_READ,
              (CheckRecord){.size = 1, .room = lookup.room, .address_node = address});
    unsigned possible = 0, solved = 0;
    for (unsigned value = 0; value < 1 << 16; value++)
      possible |= side_left(lookup, value);
    const FaultCandidates *candidates = run_aim(&run, WAY_SOLVE);
    vec_each (candidate, candidates)
      solved |= side_left(lookup, (unsigned)field_of(candidate, 0, 2));
    assert_int_equal(solved, possible);
  }
  run_free(&run);
}

TEST(a_product_of_checked_fields_wraps_to_less_than_one_of_them) {
  Run run = {.sketch.random = {2}};
  Sketch *sketch = &run.sketch;
  for (int round = 0; round < 100; round++) {
    uint32_t depth = 2 + random_below(&sketch->random, 30), limit = 65535;
    run_begin(&run);
    NodeId width = sketch_word(sketch, 32, 3), height = sketch_word(sketch, 32, 5);
    pass(&run, sketch_test(sketch, NODE_UCMP, GREATER, width, limit));
    pass(&run, sketch_test(sketch, NODE_UCMP, GREATER, height, limit));
    NodeId size =
        sketch_with(sketch, NODE_MUL, sketch_binary(sketch, NODE_MUL, width, height), depth);
    add_check(
        &run, CHECK_ALLOCATION,
        (CheckRecord){.is_sample = true, .size_node = sketch_unary(sketch, NODE_ZEXT, 64, size)});
    bool wraps = false;
    const FaultCandidates *candidates = run_aim(&run, WAY_SOLVE);
    vec_each (candidate, candidates) {
      uint64_t a = field_of(candidate, 0, 4), b = field_of(candidate, 4, 4), whole = a * b * depth;
      wraps |=
          a <= limit && b <= limit && whole >> 32 && (uint32_t)whole && (uint32_t)whole < MIN(a, b);
    }
    assert_true(wraps);
  }
  run_free(&run);
}

TEST(a_loop_gets_the_first_count_that_overflows) {
  Run run = {.sketch.random = {3}};
  Sketch *sketch = &run.sketch;
  for (int round = 0; round < 100; round++) {
    uint32_t step = 1 + random_below(&sketch->random, 16), turns = 2 + round % 3;
    uint32_t room = 100 + random_below(&sketch->random, 9000), fitting = 0;
    bool counts_down = round & 1;
    run_begin(&run);
    NodeId count = sketch_word(sketch, 16, turns);
    for (uint32_t turn = 0; turn <= turns; turn++) {
      if (turn == turns)
        add_check(&run, CHECK_WRITE, (CheckRecord){.headroom = room - turns * step, .step = step});
      pass(&run, counts_down ? sketch_test(sketch, NODE_UCMP, GREATER,
                                           sketch_with(sketch, NODE_SUB, count, turn), 0)
                             : sketch_compare(sketch, NODE_UCMP, LESS,
                                              sketch_constant(sketch, 16, turn), count));
    }
    while ((fitting + 1) * step <= room)
      fitting++;
    bool is_exact = false;
    const FaultCandidates *candidates = run_aim(&run, WAY_PUSH);
    vec_each (candidate, candidates)
      is_exact |= field_of(candidate, 0, 2) == fitting + 1;
    assert_true(is_exact);
  }
  run_free(&run);
}

TEST(an_access_that_faults_is_asked_to_fit) {
  Run run = {0};
  run_begin(&run);
  NodeId room = sketch_unary(&run.sketch, NODE_ZEXT, 64, sketch_word(&run.sketch, 16, 0));
  add_check(&run, CHECK_READ,
            (CheckRecord){.fault = CHECK_FAULT_BOUNDS,
                          .is_first_fault = true,
                          .offset = 700,
                          .size = 4,
                          .room_node = room});
  const FaultCandidates *candidates = run_aim(&run, WAY_SOLVE);
  assert_true(candidates->count && field_of(candidates->items, 0, 2) >= 704);
  run_free(&run);
}

static void assert_sentence(const CheckRecord *check, Recipe recipe, const char *expected) {
  char *sentence = triggers_sentence(check, recipe);
  assert_string_equal(sentence, expected);
  free(sentence);
}

TEST(sentences_name_the_fault_and_its_cause) {
  assert_sentence(&(CheckRecord){.offset = 1 << 20, .size = 1, .room = 1 << 20},
                  (Recipe){.method = METHOD_SOLVE, .stretch = {4, 8}},
                  "index 1,048,576 of 1,048,576 bytes, from input bytes 4 to 7");
  assert_sentence(&(CheckRecord){.offset = INT64_MIN, .size = 4, .room = 1},
                  (Recipe){.method = METHOD_REPEAT, .stretch = {2, 3}, .count = 999},
                  "4 bytes at offset -9,223,372,036,854,775,808 of 1 byte, from 1,000 copies of "
                  "input byte 2");
}

TEST(the_rarer_and_the_cheaper_input_have_their_turns_first) {
  Journal *journal = journal_new();
  const Promise promises[] = {{GAIN_OPERATION, 40, 100},
                              {GAIN_OPERATION, 2, 100},
                              {GAIN_SLIGHT, 2, 100},
                              {GAIN_SLIGHT, 2, 10000}};
  Bytes input = {0};
  for (size_t i = 0; i < COUNT_OF(promises); i++)
    journal_queue(journal, &(Bytes){&(uint8_t){(uint8_t)i}, 1, 1}, promises[i]);
  for (size_t i = 0; i < 3; i++) {
    assert_true(journal_next(journal, &(Random){i}, &input));
    assert_int_equal(input.items[0], i);
  }
  vec_free(&input);
  journal_free(journal);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_index_leaves_on_each_side_that_trying_every_value_finds),
      cmocka_unit_test(a_product_of_checked_fields_wraps_to_less_than_one_of_them),
      cmocka_unit_test(a_loop_gets_the_first_count_that_overflows),
      cmocka_unit_test(an_access_that_faults_is_asked_to_fit),
      cmocka_unit_test(sentences_name_the_fault_and_its_cause),
      cmocka_unit_test(the_rarer_and_the_cheaper_input_have_their_turns_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
