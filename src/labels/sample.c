#include "labels/sample.h"

#include "abi/node_apply.h"
#include "base/hash.h"
#include "base/random.h"

/* Measured: fewer trials leave the prover more than they save, and more gain nothing. */
enum { BASE_TRIALS = 48, TRIALS_PER_FORMULA = 8, TRIAL_LIMIT = 4096 };

typedef struct {
  const Node *nodes;
  const NodeTable *tables;
  Indices variables, constants, operators; /* those that the formulas use, in order */
  uint64_t *values;                        /* by node */
  Vec(uint64_t) base;                      /* the variables' values in the last trial of note */
  Random random;
} Sampler;

static void collect_nodes(Sampler *sampler, size_t node_count, const Indices *conditions,
                          const Indices *formulas) {
  bool *used = memory_new(node_count, sizeof *used);
  vec_each (id, conditions)
    used[*id] = true;
  vec_each (id, formulas)
    used[*id] = true;
  for (size_t id = node_count; id-- > 1;) {
    const Node *node = &sampler->nodes[id];
    if (used[id] && node_arity(node->op) > 0)
      used[node->a] = used[node_arity(node->op) == 2 ? node->b : node->a] = true;
  }
  for (NodeId id = 1; id < node_count; id++) {
    const Node *node = &sampler->nodes[id];
    Indices *list = node->op == NODE_CONSTANT ? &sampler->constants
                    : node->op == NODE_FREE   ? &sampler->variables
                                              : &sampler->operators;
    sampler->values[id] = node->value;
    if (used[id])
      vec_push(list, id);
  }
  free(used);
}

/* A small number, any number, or a neighbour of a constant or of another variable. */
static uint64_t pick_value(Sampler *sampler) {
  Random *random = &sampler->random;
  uint32_t kind = random_below(random, 8);
  if (kind == 0)
    return random_next(random);
  const Indices *near = kind <= 2 ? &sampler->variables : &sampler->constants;
  if (kind == 7 || near->count == 0)
    return (uint64_t)random_below(random, 6) - 2;
  uint64_t value = sampler->values[near->items[random_below(random, near->count)]];
  return random_one_in(random, 2) ? value : value + random_below(random, 3) - 1;
}

static void run_trial(Sampler *sampler, bool afresh) {
  size_t count = sampler->variables.count, chosen = random_below(&sampler->random, count);
  for (size_t i = 0; i < count; i++) {
    NodeId id = sampler->variables.items[i];
    bool changes = afresh || i == chosen || random_one_in(&sampler->random, (uint32_t)count + 1);
    uint64_t value = changes ? pick_value(sampler) : sampler->base.items[i];
    sampler->values[id] = value & node_mask(sampler->nodes[id].width);
  }
  vec_each (id, &sampler->operators) {
    const Node *node = &sampler->nodes[*id];
    uint64_t second = node_arity(node->op) == 2 ? sampler->values[node->b] : 0;
    sampler->values[*id] = node_apply(node, sampler->tables, sampler->nodes[node->a].width,
                                      sampler->values[node->a], second);
  }
}

static size_t count_true(const Sampler *sampler, const Indices *conditions) {
  size_t count = 0;
  vec_each (id, conditions)
    count += sampler->values[*id];
  return count;
}

/* Returns whether some formula held for the first time. */
static bool sign(const Sampler *sampler, size_t trial, const Indices *formulas,
                 uint64_t *signatures) {
  bool is_new = false;
  for (size_t i = 0; i < formulas->count; i++) {
    if (!sampler->values[formulas->items[i]])
      continue;
    is_new |= signatures[i] == 0;
    signatures[i] = hash_mix(signatures[i], trial) | 1;
  }
  return is_new;
}

void sample_sign(const Pool *pool, const Indices *conditions, const Indices *formulas,
                 uint64_t *signatures) {
  Sampler sampler = {.nodes = pool->nodes.items, .tables = pool->tables.items};
  sampler.values = memory_new(pool->nodes.count, sizeof *sampler.values);
  collect_nodes(&sampler, pool->nodes.count, conditions, formulas);
  vec_resize(&sampler.base, sampler.variables.count);
  memset(signatures, 0, formulas->count * sizeof *signatures);

  size_t trials = MIN(BASE_TRIALS + TRIALS_PER_FORMULA * formulas->count, TRIAL_LIMIT), best = 0;
  for (size_t trial = 0; trial < (sampler.variables.count ? trials : 1); trial++) {
    /* Climbs until the conditions hold, and then moves on from each trial that shows more. */
    run_trial(&sampler, trial % 8 == 0);
    size_t held = count_true(&sampler, conditions);
    bool of_note = held == conditions->count
                       ? sign(&sampler, trial, formulas, signatures) || held > best
                       : held >= best;
    best = MAX(best, held);
    for (size_t i = 0; of_note && i < sampler.variables.count; i++)
      sampler.base.items[i] = sampler.values[sampler.variables.items[i]];
  }
  vec_free(&sampler.variables);
  vec_free(&sampler.constants);
  vec_free(&sampler.operators);
  vec_free(&sampler.base);
  free(sampler.values);
}
