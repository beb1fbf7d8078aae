/* Every layer against the plain evaluator, on random traces. */
#include "unit.h"

#include "sketch.h"

#include "solver/prefix.h"
#include "solver/smt.h"
#include "solver/solver.h"

static const uint64_t ZERO = 0;

static Goal has_truth(NodeId node, bool truth) {
  return (Goal){node, &ZERO, 1, truth};
}

static void start_trace(Sketch *sketch, unsigned bytes) {
  sketch_clear(sketch);
  for (unsigned i = 0; i < bytes; i++)
    sketch_variable(sketch, NODE_BYTE, 8, sketch_random_value(sketch, 8));
}

static ByteSet tabulate_plainly(Sketch *sketch, Goal goal) {
  Node *byte = sketch_at(sketch, sketch->variables.items[0]);
  ByteSet values = {0};
  for (int i = 0; i < 256; i++) {
    byte->value = (byte->value + 1) % 256; /* which ends where it began */
    sketch_evaluate(sketch);
    if (goal_accepts(goal, sketch_at(sketch, goal.node)->value))
      byte_set_add(&values, byte->value);
  }
  return values;
}

/* One prefix sees all rounds, so tables cached under a wrong shape would show. */
TEST(truth_tables_and_allowed_sets_are_exact) {
  Sketch sketch = {.with_floats = true, .with_float_arithmetic = true};
  Prefix prefix = {0};
  for (int round = 0; round < 3000; round++) {
    start_trace(&sketch, 1);
    unsigned width = sketch_random_width(&sketch);
    NodeId value = sketch_random(&sketch, width, round % 3);
    NodeId condition = sketch_random_condition(&sketch, round % 3);
    uint64_t cases[] = {sketch_random_value(&sketch, width), sketch_random_value(&sketch, width)};
    Goal goals[] = {has_truth(condition, round % 2), {value, cases, 2, round % 2}};
    Formula formula = sketch_formula(&sketch);
    prefix_begin(&prefix, &formula);
    ByteSet allowed = byte_set_full();
    for (int i = 0; i < 2; i++) {
      ByteSet expected = tabulate_plainly(&sketch, goals[i]), actual;
      assert_true(truth_tabulate(&prefix.truth, goals[i], &actual));
      assert_memory_equal(&actual, &expected, sizeof actual);
      prefix_assume(&prefix, goals[i]);
      allowed = byte_set_intersect(allowed, expected);
      actual = prefix_allowed(&prefix, 0);
      assert_memory_equal(&actual, &allowed, sizeof actual);
    }
  }
  prefix_free(&prefix);
  sketch_free(&sketch);
}

static void swap_values(Sketch *sketch, Answer *answer) {
  vec_each (change, &answer->changes) {
    Node *variable = sketch_at(sketch, change->variable);
    uint64_t value = variable->value;
    assert_true(node_is_variable(variable));
    assert_int_not_equal(value, change->value);
    variable->value = change->value;
    change->value = value;
  }
  sketch_evaluate(sketch);
}

static bool all_hold(const Sketch *sketch, const Goal *goals, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!goal_accepts(goals[i], sketch_at(sketch, goals[i].node)->value))
      return false;
  return true;
}

/* Whether some of a few random inputs meets all the goals. */
static bool is_easily_met(Sketch *sketch, const Goal *goals, size_t count) {
  Node *saved = memory_copy(sketch->nodes.items, sketch->nodes.count * sizeof(Node));
  bool met = false;
  for (int i = 0; i < 20 && !met; i++) {
    vec_each (id, &sketch->variables)
      sketch_at(sketch, *id)->value = sketch_random_value(sketch, 8);
    sketch_evaluate(sketch);
    met = all_hold(sketch, goals, count);
  }
  memcpy(sketch->nodes.items, saved, sketch->nodes.count * sizeof(Node));
  free(saved);
  return met;
}

/* Flips each branch of random traces, and returns the share of solvable flips that were solved. */
static double flip_random_traces(Solver *solver, int rounds, bool may_use_z3) {
  enum { BRANCHES = 5 };
  Sketch sketch = {.with_floats = true, .with_float_arithmetic = !may_use_z3};
  Answer answer = {0};
  unsigned solvable = 0, solved = 0;
  for (int round = 0; round < rounds; round++) {
    start_trace(&sketch, 4);
    Goal goals[BRANCHES];
    for (int i = 0; i < BRANCHES; i++)
      goals[i].node = sketch_random_condition(&sketch, 2);
    Formula formula = sketch_formula(&sketch);
    solver_begin(solver, &formula);
    for (int i = 0; i < BRANCHES; i++) {
      goals[i] = has_truth(goals[i].node, !sketch_at(&sketch, goals[i].node)->value);
      bool found = solver_find(solver, goals[i], may_use_z3, &answer);
      if (found) {
        swap_values(&sketch, &answer);
        assert_true(all_hold(&sketch, &goals[i], 1));
        assert_true(!answer.keeps_prefix || all_hold(&sketch, goals, i));
        swap_values(&sketch, &answer);
      }
      bool kept = found && answer.keeps_prefix;
      solved += kept;
      solvable += kept || is_easily_met(&sketch, goals, i + 1);
      goals[i].negated = !goals[i].negated;
      solver_assume(solver, goals[i]);
    }
  }
  vec_free(&answer.changes);
  sketch_free(&sketch);
  return (double)solved / solvable;
}

TEST(cheap_layers_are_right_and_solve_most) {
  Solver *solver = solver_new(100, 1);
  double share = flip_random_traces(solver, 4000, false);
  assert_true(share > 0.9);
  for (Layer layer = 0; layer < LAYER_Z3; layer++)
    assert_true(solver_statistics(solver)->answers[layer] > 100);
  assert_int_equal(solver_statistics(solver)->z3_calls, 0);
  solver_free(solver);
}

TEST(z3_is_right_and_repeatable) {
  Solver *solver = solver_new(100, 1), *again = solver_new(100, 1);
  double share = flip_random_traces(solver, 100, true);
  assert_true(share > 0.97);
  assert_true(solver_statistics(solver)->answers[LAYER_Z3] > 3);
  flip_random_traces(again, 100, true);
  assert_memory_equal(solver_statistics(solver), solver_statistics(again),
                      sizeof(SolverStatistics));
  solver_free(solver);
  solver_free(again);
}

/* With constants for leaves, Z3 must find that no other value is possible than the plain one. */
TEST(z3_agrees_on_every_operator) {
  Sketch sketch = {.with_floats = true};
  Smt *smt = smt_new();
  Cone cone = {0};
  unsigned seen[NODE_OP_COUNT] = {0};
  for (int round = 0; round < 300; round++) {
    sketch_clear(&sketch);
    for (int i = 0; i < 4; i++) {
      unsigned width = sketch_random_width(&sketch);
      vec_push(&sketch.variables,
               sketch_constant(&sketch, width, sketch_random_value(&sketch, width)));
    }
    NodeId wrong = sketch_constant(&sketch, 1, 0);
    for (int i = 0; i < 10; i++) {
      NodeId root = i < 3 ? sketch_random_condition(&sketch, 1)
                          : sketch_random(&sketch, sketch_random_width(&sketch), 1);
      uint64_t value = sketch_at(&sketch, root)->value;
      wrong = sketch_binary(&sketch, NODE_OR, wrong,
                            sketch_test(&sketch, NODE_UCMP, LESS | GREATER, root, value));
    }
    vec_each (node, &sketch.nodes)
      seen[node->op]++;
    Formula formula = sketch_formula(&sketch);
    cone_attach(&cone, &formula);
    wrong = cone_add(&cone, wrong, SIZE_MAX);
    smt_begin(smt, &cone);
    smt_require(smt, has_truth(wrong, round % 10));
    assert_int_equal(smt_check(smt, 10000000), round % 10 ? SATISFIABLE_NO : SATISFIABLE_YES);
  }
  for (unsigned op = NODE_TABLE; op < NODE_OP_COUNT; op++)
    assert_true(seen[op] > 50 || node_is_opaque(op));
  cone_free(&cone);
  smt_free(smt);
  sketch_free(&sketch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(truth_tables_and_allowed_sets_are_exact),
      cmocka_unit_test(cheap_layers_are_right_and_solve_most),
      cmocka_unit_test(z3_is_right_and_repeatable),
      cmocka_unit_test(z3_agrees_on_every_operator),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
