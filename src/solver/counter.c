/* Tries the ways to count in order of cost, and samples when none fits its budget. */
#include "solver/counter.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/random.h"
#include "solver/closed_form.h"
#include "solver/diagram.h"

#include <assert.h>
#include <math.h>

/* Each way has a small budget that nearly always does, and a large one that takes up to 50 ms. */
enum {
  FEW_EVALUATIONS = 1 << 14, /* of nodes */
  MANY_EVALUATIONS = 1 << 23,
  FEW_DIAGRAM_NODES = 1 << 12,
  MANY_DIAGRAM_NODES = 1 << 18,
  SAMPLES = 1 << 14, /* which put a share near one half within 1% */
  HURRIED_SAMPLES = 1 << 8,
};

struct Counter {
  Cone cone;
  Space space;
  Vec(Share *) shares;
  Map by_shape; /* positions in `shares`, counted from 1 */
  bool is_hurried;
};

Counter *counter_new(void) {
  return memory_new(1, sizeof(Counter));
}

void counter_hurry(Counter *counter) {
  counter->is_hurried = true;
}

void counter_free(Counter *counter) {
  if (!counter)
    return;
  vec_each (share, &counter->shares) {
    mpz_clears((*share)->models, (*share)->total, NULL);
    free(*share);
  }
  vec_free(&counter->shares);
  map_free(&counter->by_shape);
  space_free(&counter->space);
  cone_free(&counter->cone);
  free(counter);
}

static bool enumerate(Counter *counter, NodeId root, unsigned long budget, Share *share) {
  if (mpz_cmp_ui(share->total, budget / root) > 0)
    return false;
  unsigned long total = mpz_get_ui(share->total), models = 0;
  for (unsigned long point = 0; point < total; point++) {
    unsigned long rest = point;
    vec_each (axis, &counter->space.axes) {
      uint64_t size = space_last_index(axis) + 1;
      cone_set(&counter->cone, axis->variable, space_value(&counter->space, axis, rest % size));
      rest /= size;
    }
    models += cone_value(&counter->cone, root);
  }
  mpz_set_ui(share->models, models);
  return true;
}

/* A side that no sample took is given the odds of a chance equality, if the condition is one, or
 * else those of half a sample. */
static void guess_unseen_side(const Counter *counter, NodeId root, unsigned long samples,
                              Share *share) {
  const Node *nodes = counter->cone.nodes.items, *node = &nodes[root];
  mpz_tdiv_q_ui(share->models, share->total, 2 * samples);
  if (node_is_comparison(node->op) && node->detail == node_mirror_relations(node->detail) &&
      node_mask(nodes[node->a].width) > 2 * samples)
    mpz_tdiv_q_2exp(share->models, share->total, nodes[node->a].width);
  if (mpz_sgn(share->models) == 0)
    mpz_set_ui(share->models, 1);
}

static void sample(Counter *counter, NodeId root, Share *share) {
  Random random = {0};
  unsigned long wanted = counter->is_hurried ? HURRIED_SAMPLES : SAMPLES;
  unsigned long samples = MAX(MIN(wanted, MANY_EVALUATIONS / root), 1), hits = 0;
  for (unsigned long i = 0; i < samples; i++) {
    vec_each (axis, &counter->space.axes) {
      uint64_t index = axis->count ? random_below(&random, axis->count)
                                   : random_next(&random) & space_last_index(axis);
      cone_set(&counter->cone, axis->variable, space_value(&counter->space, axis, index));
    }
    hits += cone_value(&counter->cone, root);
  }
  share->is_estimate = true;
  mpz_mul_ui(share->models, share->total, hits);
  mpz_tdiv_q_ui(share->models, share->models, samples);
  if (hits == 0 || hits == samples)
    guess_unseen_side(counter, root, samples, share);
  if (hits == samples)
    mpz_sub(share->models, share->total, share->models);
}

static double log2_of_ratio(const mpz_t part, const mpz_t whole) {
  if (mpz_sgn(part) == 0)
    return -INFINITY;
  long part_exponent, whole_exponent;
  double ratio = mpz_get_d_2exp(&part_exponent, part) / mpz_get_d_2exp(&whole_exponent, whole);
  return log2(ratio) + (double)(part_exponent - whole_exponent);
}

static Share *count_anew(Counter *counter, NodeId root) {
  Share *share = memory_new(1, sizeof *share);
  mpz_t others;
  mpz_inits(share->models, share->total, others, NULL);
  const Cone *cone = &counter->cone;
  const Space *space = &counter->space;
  space_size(space, share->total);
  if (!closed_form_count(cone, space, share->models) &&
      !enumerate(counter, root, MAX(FEW_EVALUATIONS, root), share) &&
      !diagram_count(cone, space, &root, 1, FEW_DIAGRAM_NODES, share->models) &&
      (counter->is_hurried ||
       (!enumerate(counter, root, MANY_EVALUATIONS, share) &&
        !diagram_count(cone, space, &root, 1, MANY_DIAGRAM_NODES, share->models))))
    sample(counter, root, share);
  mpz_sub(others, share->total, share->models);
  share->log2_true = log2_of_ratio(share->models, share->total);
  share->log2_false = log2_of_ratio(others, share->total);
  mpz_clear(others);
  return share;
}

const Share *counter_count(Counter *counter, const Formula *formula, NodeId condition,
                           const Domain *domains, size_t domain_count) {
  assert(formula->nodes[condition].width == 1);
  cone_attach(&counter->cone, formula);
  NodeId root = cone_add(&counter->cone, condition, SIZE_MAX);
  space_set(&counter->space, &counter->cone, domains, domain_count);
  uint32_t *position =
      map_at(&counter->by_shape, hash_mix(cone_shape(&counter->cone), space_hash(&counter->space)));
  if (!*position) {
    vec_push(&counter->shares, count_anew(counter, root));
    *position = (uint32_t)counter->shares.count;
  }
  return counter->shares.items[*position - 1];
}
