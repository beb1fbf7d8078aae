/* Inverts comparisons by moving one side while the other stays. An inequality leaves a choice: the
 * boundary comes first, as the smallest change and the likeliest to show a fault, and then values
 * that the links may like better. */
#include "solver/invert.h"

enum { CANDIDATE_LIMIT = 12 };

/* The side that moves, and the values tried for it. */
typedef struct {
  Target parent;
  NodeId moving;
  unsigned width, relations;
  uint64_t bias;  /* turns signed order into unsigned order */
  uint64_t other; /* the value of the side that stays */
  uint64_t tried[CANDIDATE_LIMIT];
  unsigned tried_count;
} Side;

static bool try_candidate(Inverter *inverter, Side *side, uint64_t value) {
  value &= node_mask(side->width);
  uint64_t own = value ^ side->bias, other = side->other ^ side->bias;
  int lean = (own > other) - (own < other);
  unsigned relation = lean > 0 ? RELATION_GREATER : lean < 0 ? RELATION_LESS : RELATION_EQUAL;
  if (!(side->relations & relation) || side->tried_count == CANDIDATE_LIMIT)
    return false;
  for (unsigned i = 0; i < side->tried_count; i++)
    if (side->tried[i] == value)
      return false;
  side->tried[side->tried_count++] = value;
  Target target = invert_exactly(side->parent, side->moving, value, lean);
  return side->relations == RELATION_EQUAL ? invert_target(inverter, target)
                                           : invert_guess(inverter, target);
}

static bool try_around(Inverter *inverter, Side *side, uint64_t value) {
  return try_candidate(inverter, side, value) || try_candidate(inverter, side, value + 1) ||
         try_candidate(inverter, side, value - 1);
}

/* The ends of the ranges that links set, which lie at the constants that they compare with. */
static bool try_constants_of_links(Inverter *inverter, Side *side) {
  Problem *problem = inverter->problem;
  for (size_t i = 0; i < problem->links.count && inverter->fuel > 0; i++) {
    const Node *nodes = problem->cone.nodes.items, *link = &nodes[problem->links.items[i].node];
    if (link->op != NODE_UCMP && link->op != NODE_SCMP)
      continue;
    const Node *constant = &nodes[nodes[link->a].op == NODE_CONSTANT ? link->a : link->b];
    if (constant->op == NODE_CONSTANT && try_around(inverter, side, constant->value))
      return true;
  }
  return false;
}

/* The nearest values on either side of the boundary that keep the present low bits, for links that
 * test alignment or flags. */
static bool try_aligned(Inverter *inverter, Side *side, unsigned bits) {
  uint64_t present = cone_value(&inverter->problem->cone, side->moving), low = node_mask(bits);
  uint64_t near = (side->other & ~low) | (present & low);
  return try_candidate(inverter, side, near) || try_candidate(inverter, side, near + low + 1) ||
         try_candidate(inverter, side, near - low - 1);
}

static bool move_side(Inverter *inverter, Target target, const Operation *operation,
                      unsigned relations, bool b) {
  const Node *node = &operation->node, *other = b ? &operation->a : &operation->b;
  NodeId moving = b ? node->b : node->a;
  if (!invert_can_move(inverter, moving))
    return false;
  if (b)
    relations = node_mirror_relations(relations);
  if (node->op == NODE_FCMP)
    return invert_float_comparison(inverter, target, moving, relations, *other);
  Side side = {.parent = target,
               .moving = moving,
               .width = other->width,
               .relations = relations,
               .bias = node->op == NODE_SCMP ? UINT64_C(1) << (other->width - 1) : 0,
               .other = other->value};
  if (try_around(inverter, &side, side.other))
    return true;
  return relations != RELATION_EQUAL &&
         (try_aligned(inverter, &side, 3) || try_aligned(inverter, &side, 8) ||
          try_candidate(inverter, &side, 0) || try_constants_of_links(inverter, &side));
}

bool invert_comparison(Inverter *inverter, Target target, const Operation *operation) {
  const Node *node = &operation->node;
  unsigned relations = (target.value ? node->detail : ~node->detail) & node_all_relations(node->op);
  bool b_first = invert_prefers_b(operation);
  /* The first side must leave fuel for the second. */
  int reserve = invert_can_move(inverter, node->a) && invert_can_move(inverter, node->b)
                    ? inverter->fuel / 3
                    : 0;
  inverter->fuel -= reserve;
  if (move_side(inverter, target, operation, relations, b_first))
    return true;
  inverter->fuel = MAX(inverter->fuel, 0) + reserve;
  return move_side(inverter, target, operation, relations, !b_first);
}
