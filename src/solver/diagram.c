/* Each count starts BuDDy afresh, with a table as large as the budget, and is abandoned when BuDDy
 * first wants to collect garbage. So nothing needs reference counts, and no count depends on those
 * before it. */
#include "solver/diagram.h"

#include "base/map.h"
#include "solver/circuit.h"

#include <pthread.h>
#include <setjmp.h>

enum {
  BIT_LIMIT = 2048, /* of all variables together; BuDDy recurses this deep */
  NODE_LIMIT = 4096 /* of the cone, each of which takes a Word */
};

static pthread_mutex_t buddy_lock = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf out_of_budget;

/* A bit of a variable, and the place at which it meets the bits of others. */
typedef struct {
  int place;
  NodeId variable;
  unsigned bit;
} VariableBit;

typedef struct {
  const Cone *cone;
  const Space *space;
  Vec(VariableBit) order;
  Word *words; /* by node */
  Vec(MP_INT) counts;
  Map count_of; /* a diagram's position in `counts` */
} Diagrams;

/* By how many places the node moves the bits of its operand a up. */
static int displacement(const Node *nodes, const Node *node) {
  if (node->op == NODE_EXTRACT)
    return -node->detail;
  if (node->op == NODE_CONCAT)
    return nodes[node->b].width;
  bool shifts = node->op == NODE_SHL || node->op == NODE_LSHR || node->op == NODE_ASHR;
  if (!shifts || nodes[node->b].op != NODE_CONSTANT)
    return 0;
  return (int)MIN(nodes[node->b].value, 64) * (node->op == NODE_SHL ? 1 : -1);
}

static int compare_bits(const void *left, const void *right) {
  const VariableBit *a = left, *b = right;
  return a->place != b->place ? b->place - a->place : (int)a->variable - (int)b->variable;
}

/* Sums and comparisons stay linear in size if bits that meet lie next to each other. */
static void order_bits(Diagrams *diagrams) {
  const Node *nodes = diagrams->cone->nodes.items;
  int *places = memory_new(diagrams->cone->nodes.count, sizeof *places);
  for (size_t id = diagrams->cone->nodes.count; --id;) {
    if (node_arity(nodes[id].op) >= 1)
      places[nodes[id].a] = places[id] + displacement(nodes, &nodes[id]);
    if (node_arity(nodes[id].op) == 2)
      places[nodes[id].b] = places[id];
  }
  vec_each (axis, &diagrams->space->axes)
    for (unsigned bit = 0; bit < axis->bits; bit++)
      vec_push(&diagrams->order,
               (VariableBit){places[axis->variable] + (int)bit, axis->variable, bit});
  vec_sort(&diagrams->order, compare_bits);
  free(places);
}

/* Makes the variables' words, and returns the condition that they lie in the space. */
static BDD build_variables(Diagrams *diagrams) {
  for (size_t level = 0; level < diagrams->order.count; level++) {
    VariableBit bit = diagrams->order.items[level];
    diagrams->words[bit.variable].bits[bit.bit] = bdd_ithvar((int)level);
  }
  BDD inside = BIT_TRUE;
  vec_each (axis, &diagrams->space->axes) {
    Word *word = &diagrams->words[axis->variable];
    for (unsigned bit = axis->bits; axis->is_signed && bit < axis->width; bit++)
      word->bits[bit] = word->bits[axis->bits - 1];
    BDD listed = axis->count ? BIT_FALSE : BIT_TRUE;
    for (uint32_t i = 0; i < axis->count; i++) {
      Word value = circuit_constant(space_value(diagrams->space, axis, i));
      listed = bdd_or(listed, circuit_equal(word, &value, axis->width));
    }
    inside = bdd_and(inside, listed);
  }
  return inside;
}

static BDD build(Diagrams *diagrams, const NodeId *roots, size_t root_count) {
  const Cone *cone = diagrams->cone;
  Word *words = diagrams->words;
  BDD all = build_variables(diagrams);
  for (NodeId id = 1; id < cone->nodes.count; id++) {
    const Node *node = &cone->nodes.items[id];
    unsigned arity = node_arity(node->op);
    if (node->op == NODE_CONSTANT)
      words[id] = circuit_constant(node->value);
    else if (arity)
      words[id] = circuit_apply(node, cone->source.tables, cone->nodes.items[node->a].width,
                                &words[node->a], &words[arity == 2 ? node->b : node->a]);
  }
  for (size_t i = 0; i < root_count; i++)
    all = bdd_and(all, words[roots[i]].bits[0]);
  return all;
}

/* Counts over all bits, so that a node's count is the mean of its children's. BuDDy's own count
 * is a double, which would round. Returns a position in `counts`. */
static uint32_t count(Diagrams *diagrams, BDD diagram) {
  const uint32_t *known = map_find(&diagrams->count_of, diagram);
  if (known)
    return *known;
  mpz_t models;
  mpz_init(models);
  if (diagram == BIT_TRUE) {
    mpz_setbit(models, diagrams->order.count);
  } else if (diagram != BIT_FALSE) {
    uint32_t low = count(diagrams, bdd_low(diagram)), high = count(diagrams, bdd_high(diagram));
    mpz_add(models, &diagrams->counts.items[low], &diagrams->counts.items[high]);
    mpz_tdiv_q_2exp(models, models, 1);
  }
  vec_push(&diagrams->counts, *models);
  return *map_at(&diagrams->count_of, diagram) = (uint32_t)diagrams->counts.count - 1;
}

static void give_up(int starting __attribute__((unused)),
                    bddGbcStat *statistics __attribute__((unused))) {
  longjmp(out_of_budget, 1);
}

static bool count_within_budget(Diagrams *diagrams, const NodeId *roots, size_t root_count,
                                mpz_t models) {
  if (setjmp(out_of_budget))
    return false;
  uint32_t position = count(diagrams, build(diagrams, roots, root_count));
  mpz_set(models, &diagrams->counts.items[position]);
  return true;
}

static bool is_within_reach(const Cone *cone, const Space *space) {
  vec_each (node, &cone->nodes)
    if (node_is_opaque(node->op))
      return false;
  size_t bits = 0;
  vec_each (axis, &space->axes)
    bits += axis->bits;
  return bits <= BIT_LIMIT && cone->nodes.count <= NODE_LIMIT;
}

bool diagram_count(const Cone *cone, const Space *space, const NodeId *roots, size_t root_count,
                   int budget, mpz_t models) {
  if (!is_within_reach(cone, space))
    return false;
  Diagrams diagrams = {cone, space, .words = memory_new(cone->nodes.count, sizeof(Word))};
  order_bits(&diagrams);
  int bits = (int)diagrams.order.count + 1; /* BuDDy needs at least one, and two nodes for each */

  pthread_mutex_lock(&buddy_lock);
  if (bdd_init(budget + 2 * bits, budget / 4) < 0 || bdd_setvarnum(bits) < 0)
    memory_exhausted();
  bdd_gbc_hook(give_up);
  bool counted = count_within_budget(&diagrams, roots, root_count, models);
  bdd_done();
  pthread_mutex_unlock(&buddy_lock);

  vec_each (number, &diagrams.counts)
    mpz_clear(number);
  vec_free(&diagrams.counts);
  map_free(&diagrams.count_of);
  vec_free(&diagrams.order);
  free(diagrams.words);
  return counted;
}
