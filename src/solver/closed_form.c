/* A variable that is used once stays evenly spread, and independent of all else, through any
 * operator that is a bijection of it. So `x + f(y) < 10` counts as `x < 10` does, whatever f is. */
#include "solver/closed_form.h"

/* A value that takes each of the 2^bits values equally often, extended as `is_signed` says, and is
 * independent of every node that is not above or below it. With 0 bits, nothing is known. */
typedef struct {
  unsigned bits;
  bool is_signed; /* never at the node's full width */
  unsigned uses;
} Spread;

typedef unsigned __int128 Count;

static Spread spread_of_operation(const Node *nodes, const Node *node, Spread a, Spread b) {
  const Spread full = {.bits = node->width}, unknown = {0};
  bool a_is_full = a.bits == nodes[node->a].width;
  switch (node->op) {
  case NODE_ZEXT:
    return a.is_signed ? unknown : a;
  case NODE_SEXT:
    return (Spread){.bits = a.bits,
                    .is_signed = a.is_signed || (a_is_full && a.bits < node->width)};
  case NODE_EXTRACT:
    return node->detail + node->width <= a.bits ? full : unknown;
  case NODE_BSWAP:
    return a_is_full ? full : unknown;
  case NODE_ADD:
  case NODE_SUB:
  case NODE_XOR:
    return a_is_full || b.bits == node->width ? full : unknown;
  case NODE_MUL:
    return a_is_full && nodes[node->b].op == NODE_CONSTANT && nodes[node->b].value % 2 ? full
                                                                                       : unknown;
  case NODE_CONCAT:
    return a.bits + b.bits == node->width ? full : unknown;
  default:
    return unknown;
  }
}

static void find_spreads(const Cone *cone, const Space *space, Spread *spreads) {
  const Node *nodes = cone->nodes.items;
  for (NodeId id = 1; id < cone->nodes.count; id++) {
    if (node_arity(nodes[id].op) >= 1)
      spreads[nodes[id].a].uses++;
    if (node_arity(nodes[id].op) == 2)
      spreads[nodes[id].b].uses++;
  }
  vec_each (axis, &space->axes)
    if (!axis->count && spreads[axis->variable].uses == 1)
      spreads[axis->variable] = (Spread){.bits = axis->bits, .is_signed = axis->is_signed};
  for (NodeId id = 1; id < cone->nodes.count; id++) {
    const Node *node = &nodes[id];
    unsigned arity = node_arity(node->op);
    if (arity && spreads[id].uses == 1)
      spreads[id] = spread_of_operation(nodes, node, spreads[node->a],
                                        spreads[arity == 2 ? node->b : NODE_NONE]);
  }
}

/* How many values of the spread are below `limit`, once `bias` is xored into them. They form two
 * runs, whose order the bias does not disturb. */
static Count count_below(Spread spread, unsigned width, uint64_t bias, Count limit) {
  uint64_t half = UINT64_C(1) << (spread.bits - 1);
  uint64_t starts[] = {bias, (spread.is_signed ? -half & node_mask(width) : half) ^ bias};
  Count count = 0;
  for (int i = 0; i < 2; i++)
    count += limit > starts[i] ? MIN(limit - starts[i], half) : 0;
  return count;
}

/* Of 2^bits equally likely cases, how many have each relation. */
typedef struct {
  Count less, equal;
  unsigned bits;
} Cases;

static bool find_cases(const Node *node, const Node *other, Spread a, Spread b, unsigned relations,
                       Cases *cases) {
  unsigned width = other->width;
  if (a.bits && other->op == NODE_CONSTANT) {
    uint64_t bias = node->op == NODE_SCMP ? UINT64_C(1) << (width - 1) : 0;
    Count limit = other->value ^ bias, less = count_below(a, width, bias, limit);
    *cases = (Cases){less, count_below(a, width, bias, limit + 1) - less, a.bits};
    return true;
  }
  /* Either the two sides are alike, or it does not matter which is the greater. */
  bool are_alike = a.bits && a.bits == b.bits && a.is_signed == b.is_signed;
  bool ignores_order = relations == node_mirror_relations(relations);
  *cases = (Cases){node_mask(a.bits), 2, a.bits + 1};
  return are_alike || (a.bits == width && ignores_order);
}

static void scale_to_space(const Space *space, Cases cases, unsigned relations, mpz_t models) {
  Count greater = ((Count)1 << cases.bits) - cases.less - cases.equal;
  Count count = (relations & RELATION_LESS ? cases.less : 0) +
                (relations & RELATION_EQUAL ? cases.equal : 0) +
                (relations & RELATION_GREATER ? greater : 0);
  mpz_t factor;
  mpz_init(factor);
  mpz_import(factor, 1, 1, sizeof count, 0, 0, &count);
  space_size(space, models);
  mpz_mul(models, models, factor);
  mpz_tdiv_q_2exp(models, models, cases.bits);
  mpz_clear(factor);
}

bool closed_form_count(const Cone *cone, const Space *space, mpz_t models) {
  const Node *nodes = cone->nodes.items, *root = &vec_last(&cone->nodes);
  if (root->op != NODE_UCMP && root->op != NODE_SCMP)
    return false;
  Spread *spreads = memory_new(cone->nodes.count, sizeof *spreads);
  find_spreads(cone, space, spreads);
  bool swaps = spreads[root->b].bits > spreads[root->a].bits;
  NodeId a = swaps ? root->b : root->a, b = swaps ? root->a : root->b;
  unsigned relations = swaps ? node_mirror_relations(root->detail) : root->detail;
  Cases cases;
  bool found = find_cases(root, &nodes[b], spreads[a], spreads[b], relations, &cases);
  if (found)
    scale_to_space(space, cases, relations, models);
  free(spreads);
  return found;
}
