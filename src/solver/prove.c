/* Most questions are satisfiable, and near the constants that they mention, so sampling settles
 * them. Most of the rest are a few comparisons, which a small diagram refutes sooner than Z3. */
#include "solver/prove.h"

#include "abi/node_apply.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/random.h"
#include "solver/diagram.h"
#include "solver/smt.h"

enum {
  SAMPLES = 200,           /* about as costly as the diagram that comes next */
  DIAGRAM_NODES = 1 << 12, /* enough for a dozen comparisons of 32 bits */
  EFFORT = 200000,         /* about 60 ms, and enough for a product of 32 bits */
};

struct Prover {
  Cone cone;
  Indices roots;
  Vec(uint64_t) likely; /* values to sample from */
  Space space;
  Smt *smt;
  unsigned effort;
  Map by_shape;
};

Prover *prover_new(void) {
  Prover *prover = memory_new(1, sizeof *prover);
  prover->smt = smt_new();
  prover->effort = EFFORT;
  return prover;
}

void prover_limit(Prover *prover, unsigned effort) {
  prover->effort = effort;
}

void prover_free(Prover *prover) {
  if (!prover)
    return;
  cone_free(&prover->cone);
  vec_free(&prover->roots);
  vec_free(&prover->likely);
  space_free(&prover->space);
  smt_free(prover->smt);
  map_free(&prover->by_shape);
  free(prover);
}

static size_t count_true_roots(Prover *prover) {
  size_t count = 0;
  vec_each (root, &prover->roots)
    count += cone_value(&prover->cone, *root);
  return count;
}

static uint64_t likely_value(Prover *prover, Random *random, unsigned width) {
  if (random_one_in(random, 8))
    return random_next(random);
  if (width >= 32 && random_one_in(random, 16))
    return node_from_double(random_below(random, 7) - 3.0, width == 32 ? 32 : 64);
  uint64_t value = prover->likely.items[random_below(random, prover->likely.count)];
  return random_one_in(random, 2) ? value : value + random_below(random, 5) - 2;
}

/* Changes one variable at a time, and keeps what does not make fewer conditions true. */
static bool sample(Prover *prover) {
  Cone *cone = &prover->cone;
  prover->likely.count = 0;
  vec_each (node, &cone->nodes) /* node 0 supplies a zero */
    if (node->op == NODE_CONSTANT)
      vec_push(&prover->likely, node->width ? node_signed(node->value, node->width) : 0);
  vec_each (variable, &cone->variables)
    cone_set(cone, *variable, 0);
  Random random = {0};
  size_t best = count_true_roots(prover);
  for (int i = 0; i < SAMPLES && best < prover->roots.count && cone->variables.count; i++) {
    NodeId variable = cone->variables.items[random_below(&random, cone->variables.count)];
    Node old = cone->nodes.items[variable];
    cone_set(cone, variable, likely_value(prover, &random, old.width) & node_mask(old.width));
    size_t score = count_true_roots(prover);
    if (score >= best || random_one_in(&random, 8))
      best = score;
    else
      cone_set(cone, variable, old.value);
  }
  return best == prover->roots.count;
}

static Satisfiable ask_diagram(Prover *prover) {
  space_set(&prover->space, &prover->cone, NULL, 0);
  mpz_t models;
  mpz_init(models);
  bool counted = diagram_count(&prover->cone, &prover->space, prover->roots.items,
                               prover->roots.count, DIAGRAM_NODES, models);
  bool has_model = mpz_sgn(models) > 0;
  mpz_clear(models);
  return !counted ? SATISFIABLE_UNKNOWN : has_model ? SATISFIABLE_YES : SATISFIABLE_NO;
}

static Satisfiable ask_z3(Prover *prover) {
  static const uint64_t one = 1;
  smt_begin(prover->smt, &prover->cone);
  vec_each (root, &prover->roots)
    smt_require(prover->smt, (Goal){*root, &one, 1, false});
  Satisfiable verdict = smt_check(prover->smt, prover->effort);
  if (verdict != SATISFIABLE_YES)
    return verdict;
  vec_each (variable, &prover->cone.variables) {
    uint64_t value;
    if (smt_value(prover->smt, *variable, &value))
      cone_set(&prover->cone, *variable, value);
  }
  return count_true_roots(prover) == prover->roots.count ? SATISFIABLE_YES : SATISFIABLE_UNKNOWN;
}

static Satisfiable decide(Prover *prover) {
  if (sample(prover))
    return SATISFIABLE_YES;
  Satisfiable verdict = ask_diagram(prover);
  return verdict != SATISFIABLE_UNKNOWN || !prover->effort ? verdict : ask_z3(prover);
}

Satisfiable prover_check(Prover *prover, const Formula *formula, const NodeId *conditions,
                         size_t count) {
  cone_attach(&prover->cone, formula);
  prover->roots.count = 0;
  for (size_t i = 0; i < count; i++)
    vec_push(&prover->roots, cone_add(&prover->cone, conditions[i], SIZE_MAX));
  uint64_t key = hash_mix(cone_shape(&prover->cone), prover->effort);
  vec_each (root, &prover->roots)
    key = hash_mix(key, *root);
  if (map_add(&prover->by_shape, key))
    *map_at(&prover->by_shape, key) = decide(prover);
  return map_get(&prover->by_shape, key);
}
