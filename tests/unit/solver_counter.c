/* The counter, each of its methods, and the prover against brute force. */
#include "unit.h"

#include "sketch.h"

#include "expr/pool.h"
#include "solver/closed_form.h"
#include "solver/diagram.h"
#include "solver/prove.h"

enum { VARIABLES = 2 };

typedef struct {
  Sketch sketch;
  Domain domains[VARIABLES];
  uint64_t values[VARIABLES][32]; /* of each domain, spelled out */
  unsigned sizes[VARIABLES];
} Setting;

/* A narrow variable, or a wide one with a cap or a list. */
static void add_variable(Setting *setting, unsigned i, unsigned kind) {
  Sketch *sketch = &setting->sketch;
  unsigned bits = 2 + random_below(&sketch->random, 4);
  unsigned width = kind == 0 ? bits : 8 << random_below(&sketch->random, 4);
  Domain domain = {.variable = sketch_variable(sketch, NODE_FREE, width, 0),
                   .bits = kind ? bits : 0,
                   .is_signed = kind == 2};
  uint64_t base = kind == 2 ? -(1 << (bits - 1)) : kind == 3 ? random_next(&sketch->random) : 0;
  setting->sizes[i] = (1 << bits) - (kind == 3);
  for (unsigned k = 0; k < setting->sizes[i]; k++)
    setting->values[i][k] = plain_cut(base + k * (kind == 3 ? 7 : 1), width);
  if (kind == 3) {
    setting->values[i][setting->sizes[i]] = setting->values[i][0]; /* a repeat counts once */
    domain.values = setting->values[i];
    domain.value_count = setting->sizes[i] + 1;
  }
  setting->domains[i] = domain;
}

static void start_round(Setting *setting, unsigned kinds) {
  sketch_clear(&setting->sketch);
  for (unsigned i = 0; i < VARIABLES; i++)
    add_variable(setting, i, random_below(&setting->sketch.random, kinds));
}

static unsigned count_plainly(Setting *setting, NodeId condition) {
  unsigned models = 0;
  for (unsigned x = 0; x < setting->sizes[0]; x++) {
    for (unsigned y = 0; y < setting->sizes[1]; y++) {
      sketch_at(&setting->sketch, setting->domains[0].variable)->value = setting->values[0][x];
      sketch_at(&setting->sketch, setting->domains[1].variable)->value = setting->values[1][y];
      sketch_evaluate(&setting->sketch);
      models += sketch_at(&setting->sketch, condition)->value;
    }
  }
  return models;
}

TEST(every_method_agrees_with_brute_force) {
  Setting setting = {.sketch.with_floats = true};
  Counter *counter = counter_new();
  Cone cone = {0};
  Space space = {0};
  mpz_t models;
  mpz_init(models);
  unsigned closed_forms = 0, diagrams = 0;
  for (int round = 0; round < 6000; round++) {
    start_round(&setting, 4);
    setting.sketch.with_float_arithmetic = round % 4 == 0;
    NodeId condition = sketch_random_condition(&setting.sketch, round % 3);
    unsigned expected = count_plainly(&setting, condition);
    unsigned total = setting.sizes[0] * setting.sizes[1];
    Formula formula = sketch_formula(&setting.sketch);
    const Share *share = counter_count(counter, &formula, condition, setting.domains, VARIABLES);
    assert_false(share->is_estimate);
    assert_int_equal(mpz_get_ui(share->models) * total, expected * mpz_get_ui(share->total));
    assert_true(fabs(exp2(share->log2_true) * total - expected) < 1e-6);
    assert_true(fabs(exp2(share->log2_false) * total - (total - expected)) < 1e-6);

    cone_attach(&cone, &formula);
    NodeId root = cone_add(&cone, condition, SIZE_MAX);
    space_set(&space, &cone, setting.domains, VARIABLES);
    if (closed_form_count(&cone, &space, models) && ++closed_forms)
      assert_int_equal(mpz_cmp(models, share->models), 0);
    if (diagram_count(&cone, &space, &root, 1, 1 << 12, models) && ++diagrams)
      assert_int_equal(mpz_cmp(models, share->models), 0);
  }
  assert_true(closed_forms > 500 && diagrams > 4000);
  mpz_clear(models);
  space_free(&space);
  cone_free(&cone);
  counter_free(counter);
  sketch_free(&setting.sketch);
}

static const Share *count(Counter *counter, const Pool *pool, NodeId condition) {
  Formula formula = pool_formula(pool);
  return counter_count(counter, &formula, condition, NULL, 0);
}

static void expect_models(const Share *share, const char *models) {
  char digits[100];
  assert_false(share->is_estimate);
  assert_string_equal(mpz_get_str(digits, 10, share->models), models);
}

static NodeId with(Pool *pool, NodeOp op, NodeId a, uint64_t b) {
  return pool_binary(pool, op, a, pool_constant(pool, pool_width(pool, a), b));
}

static NodeId test(Pool *pool, NodeOp op, unsigned relations, NodeId a, uint64_t b) {
  return pool_compare(pool, op, relations, a, pool_constant(pool, pool_width(pool, a), b));
}

TEST(wide_counts_are_exact) {
  Counter *counter = counter_new();
  Pool pool = {0}, *p = &pool;
  NodeId x = pool_variable(p, 64, 0), y = pool_variable(p, 64, 1), z = pool_variable(p, 32, 2);
  NodeId square = pool_binary(p, NODE_MUL, y, y), high = pool_extract(p, x, 32, 32);
  expect_models(count(counter, p, test(p, NODE_SCMP, LESS, x, 5)), "9223372036854775813");
  expect_models(count(counter, p, pool_compare(p, NODE_UCMP, LESS, x, y)),
                "170141183460469231722463931679029329920");
  expect_models(count(counter, p, pool_compare(p, NODE_UCMP, EQUAL, square, x)),
                "18446744073709551616");
  expect_models(count(counter, p, test(p, NODE_UCMP, EQUAL, with(p, NODE_UREM, x, 10), 3)),
                "1844674407370955162");
  expect_models(
      count(counter, p,
            pool_compare(p, NODE_UCMP, EQUAL, with(p, NODE_OR, high, 1), with(p, NODE_OR, z, 1))),
      "36893488147419103232");
  expect_models(count(counter, p, test(p, NODE_FCMP, GREATER, z, 0)), "2139095040");
  expect_models(count(counter, p, pool_constant(p, 1, 1)), "1");
  assert_ptr_equal(count(counter, p, pool_nonzero(p, x)), count(counter, p, pool_nonzero(p, y)));
  pool_free(p);
  counter_free(counter);
}

TEST(hard_counts_are_marked_as_estimates) {
  Counter *counter = counter_new();
  Pool pool = {0}, *p = &pool;
  NodeId product = pool_binary(p, NODE_MUL, pool_variable(p, 32, 0), pool_variable(p, 32, 1));
  const Share *half = count(counter, p, test(p, NODE_SCMP, LESS, product, 0));
  assert_true(half->is_estimate && fabs(half->log2_true + 1) < 0.05);
  const Share *rare = count(counter, p, test(p, NODE_UCMP, LESS | GREATER, product, 12345));
  assert_true(rare->is_estimate && rare->log2_false == -32);
  counter_hurry(counter);
  const Share *rough = count(counter, p, test(p, NODE_SCMP, GREATER, product, 7));
  assert_true(rough->is_estimate && fabs(rough->log2_true + 1) < 0.4);
  pool_free(p);
  counter_free(counter);
}

TEST(the_prover_agrees_with_brute_force) {
  Setting setting = {.sketch.with_floats = true};
  Prover *prover = prover_new();
  for (int round = 0; round < 3000; round++) {
    start_round(&setting, 1);
    bool floats = setting.sketch.with_float_arithmetic = round % 16 == 0;
    NodeId conditions[2];
    for (int i = 0; i < 2; i++)
      conditions[i] = sketch_random_condition(&setting.sketch, round % 3);
    NodeId both = sketch_binary(&setting.sketch, NODE_AND, conditions[0], conditions[1]);
    Formula formula = sketch_formula(&setting.sketch);
    Satisfiable verdict = prover_check(prover, &formula, conditions, 2);
    if (!floats || verdict != SATISFIABLE_UNKNOWN)
      assert_int_equal(verdict, count_plainly(&setting, both) ? SATISFIABLE_YES : SATISFIABLE_NO);
  }
  prover_free(prover);
  sketch_free(&setting.sketch);
}

TEST(the_prover_turns_to_z3_for_products) {
  Prover *prover = prover_new();
  Pool pool = {0}, *p = &pool;
  NodeId x = pool_variable(p, 32, 0), y = pool_variable(p, 32, 1);
  NodeId product = pool_binary(p, NODE_MUL, x, y);
  NodeId conditions[] = {test(p, NODE_UCMP, EQUAL, with(p, NODE_XOR, product, 0x5555), 0x12345678),
                         test(p, NODE_UCMP, EQUAL, with(p, NODE_AND, x, 1), 0)};
  Formula formula = pool_formula(p);
  assert_int_equal(prover_check(prover, &formula, conditions, 0), SATISFIABLE_YES);
  assert_int_equal(prover_check(prover, &formula, conditions, 1), SATISFIABLE_YES);
  assert_int_equal(prover_check(prover, &formula, conditions, 2), SATISFIABLE_NO);
  pool_free(p);
  prover_free(prover);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_method_agrees_with_brute_force),
      cmocka_unit_test(wide_counts_are_exact),
      cmocka_unit_test(hard_counts_are_marked_as_estimates),
      cmocka_unit_test(the_prover_agrees_with_brute_force),
      cmocka_unit_test(the_prover_turns_to_z3_for_products),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
