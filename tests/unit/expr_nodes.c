/* Cones, pools and bounds against the plain evaluator, on random expressions. */
#include "unit.h"

#include "sketch.h"

#include "expr/bounds.h"
#include "expr/cone.h"
#include "expr/pool.h"

static NodeId start_round(Sketch *sketch) {
  sketch_clear(sketch);
  for (int i = 0; i < 3; i++)
    sketch_variable(sketch, NODE_FREE, sketch_random_width(sketch), 0);
  return sketch_random(sketch, sketch_random_width(sketch), 4);
}

/* Gives the variables, which a cone knows by their numbers, new values in both. */
static void shuffle(Sketch *sketch, Cone *cone) {
  vec_each (id, &sketch->variables)
    sketch_at(sketch, *id)->value = sketch_random_value(sketch, sketch_at(sketch, *id)->width);
  sketch_evaluate(sketch);
  vec_each (id, &cone->variables)
    cone_set(cone, *id,
             sketch_at(sketch, sketch->variables.items[cone->nodes.items[*id].a])->value);
}

static void expect_same_values(Sketch *sketch, NodeId root, Formula formula, NodeId twin) {
  Cone cone = {0};
  cone_attach(&cone, &formula);
  NodeId copy = cone_add(&cone, twin, SIZE_MAX);
  for (int i = 0; i < 8; i++) {
    shuffle(sketch, &cone);
    assert_int_equal(cone_value(&cone, copy), sketch_at(sketch, root)->value);
  }
  cone_free(&cone);
}

TEST(a_cone_evaluates_every_operator) {
  Sketch sketch = {.with_floats = true, .with_float_arithmetic = true};
  for (int round = 0; round < 5000; round++) {
    NodeId root = start_round(&sketch);
    expect_same_values(&sketch, root, sketch_formula(&sketch), root);
  }
  sketch_free(&sketch);
}

static NodeId copy_to_pool(const Sketch *sketch, NodeId id, Pool *pool) {
  Node node = *sketch_at(sketch, id);
  if (node_arity(node.op) >= 1)
    node.a = copy_to_pool(sketch, node.a, pool);
  if (node_arity(node.op) == 2)
    node.b = copy_to_pool(sketch, node.b, pool);
  if (node.op == NODE_TABLE)
    return pool_table(pool, node.width, &sketch->tables.items[node.b], node.a);
  return pool_add(pool, node);
}

TEST(a_pool_shares_nodes_and_keeps_their_meaning) {
  Sketch sketch = {.with_floats = true, .with_float_arithmetic = true};
  Pool pool = {0};
  for (int round = 0; round < 10000; round++) {
    pool_clear(&pool);
    NodeId root = start_round(&sketch), twin = copy_to_pool(&sketch, root, &pool);
    assert_int_equal(copy_to_pool(&sketch, root, &pool), twin);
    expect_same_values(&sketch, root, pool_formula(&pool), twin);
  }
  pool_free(&pool);
  sketch_free(&sketch);
}

TEST(a_pool_selects_and_negates) {
  Pool pool = {0};
  NodeId x = pool_variable(&pool, 32, 0), test = pool_nonzero(&pool, x);
  assert_int_equal(pool_not(&pool, pool_not(&pool, test)), test);
  assert_int_equal(pool_nonzero(&pool, pool_resize(&pool, test, 32, false)), test);
  NodeId choice =
      pool_select(&pool, test, pool_constant(&pool, 16, 4), pool_constant(&pool, 16, 9));
  Formula formula = pool_formula(&pool);
  Cone cone = {0};
  cone_attach(&cone, &formula);
  choice = cone_add(&cone, choice, SIZE_MAX);
  assert_int_equal(cone_value(&cone, choice), 9);
  cone_set(&cone, cone.variables.items[0], 77);
  assert_int_equal(cone_value(&cone, choice), 4);
  cone_free(&cone);
  pool_free(&pool);
}

/* Some bounds that hold the value of a leaf. */
static Bounds bounds_around(Sketch *sketch, const Node *leaf) {
  uint64_t spread = leaf->op == NODE_CONSTANT ? 0 : sketch_random_value(sketch, leaf->width);
  return bounds_of_range(leaf->value - MIN(leaf->value, spread / 2),
                         leaf->value + MIN(node_mask(leaf->width) - leaf->value, spread));
}

TEST(bounds_hold_the_value) {
  Sketch sketch = {.with_floats = true};
  Vec(Bounds) all = {0};
  for (int round = 0; round < 40000; round++) {
    start_round(&sketch);
    shuffle(&sketch, &(Cone){0});
    vec_resize(&all, sketch.nodes.count);
    for (NodeId id = 1; id < sketch.nodes.count; id++) {
      const Node *node = sketch_at(&sketch, id);
      unsigned arity = node_arity(node->op);
      all.items[id] =
          !arity ? bounds_around(&sketch, node)
                 : bounds_apply(node, sketch_at(&sketch, node->a)->width, all.items[node->a],
                                all.items[arity == 2 ? node->b : node->a]);
      assert_true(bounds_admit(all.items[id], UINT64_MAX, node->value));
      assert_true(bounds_admit(all.items[id], random_next(&sketch.random), node->value));
    }
  }
  vec_free(&all);
  sketch_free(&sketch);
}

TEST(rounding_finds_the_nearest_admitted_value) {
  Random random = {1};
  for (int round = 0; round < 20000; round++) {
    uint8_t possible = random_next(&random), ones = possible & random_next(&random);
    Bounds bounds = {ones, possible, ones, possible};
    uint8_t value = random_next(&random), nearest = value;
    bool upwards = round % 2;
    while (!bounds_admit(bounds, UINT64_MAX, nearest))
      nearest += upwards ? 1 : -1;
    assert_int_equal(bounds_round(bounds, value, upwards), nearest);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cone_evaluates_every_operator),
      cmocka_unit_test(a_pool_shares_nodes_and_keeps_their_meaning),
      cmocka_unit_test(a_pool_selects_and_negates),
      cmocka_unit_test(bounds_hold_the_value),
      cmocka_unit_test(rounding_finds_the_nearest_admitted_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
