/* The search itself, and its rules for variables and tables. */
#include "solver/invert.h"

#include "solver/layers.h"

enum {
  FUEL = 600, /* enough for a 64-byte comparison; it also bounds the depth of recursion */
  FUEL_PER_CHECK = 8,
  PASS_LIMIT = 48,  /* evaluations of the whole cone, which bound the work where it is large */
  REPAIR_LIMIT = 6, /* say a length, its copy, and the checksums of a record and of the file */
  CASE_LIMIT = 16,  /* values of a switch that are tried */
};

bool invert_can_move(Inverter *inverter, NodeId id) {
  return problem_facts(inverter->problem, id).newest_variable > inverter->frozen;
}

/* Overwriting bytes disturbs less than changing a length, a stored field less than what it is
 * computed from, and late bytes less than early ones. */
bool invert_prefers_b(const Operation *operation) {
  const Node *a = &operation->a, *b = &operation->b;
  if (a->mixed != b->mixed)
    return a->mixed;
  return a->size != b->size ? b->size < a->size : b->first > a->first;
}

uint64_t invert_distance(Target target, uint64_t value) {
  if (!target.lean)
    return (value ^ target.value) & target.mask ? UINT64_MAX : 0;
  return (target.lean > 0 ? value - target.value : target.value - value) & target.mask;
}

static bool meet_goal(Inverter *inverter, Goal goal) {
  const Target none = {0};
  for (uint32_t i = 0; i < MIN(goal.value_count, CASE_LIMIT); i++) {
    uint64_t value = goal.values[i],
             mask = node_mask(problem_node(inverter->problem, goal.node).width);
    if (!goal.negated) {
      if (value <= mask && invert_target(inverter, invert_exactly(none, goal.node, value, 0)))
        return true;
      continue;
    }
    for (int lean = 1; lean >= (mask == 1 ? 1 : -1); lean -= 2)
      if (goal_accepts(goal, (value + lean) & mask) &&
          invert_target(inverter, invert_exactly(none, goal.node, value + lean, lean)))
        return true;
  }
  return false;
}

/* With no target left: checks the trial, and sets about a link that it breaks. */
static bool finish(Inverter *inverter) {
  Problem *problem = inverter->problem;
  Goal broken;
  inverter->fuel -= FUEL_PER_CHECK;
  if (!problem_meets_goal(problem))
    return false;
  if (problem_keeps_links(problem, &broken))
    return true;
  if (inverter->repairs == REPAIR_LIMIT)
    return false;
  NodeId frozen = inverter->frozen;
  inverter->frozen = problem->goal.node;
  inverter->repairs++;
  bool repaired = meet_goal(inverter, broken);
  inverter->repairs--;
  inverter->frozen = frozen;
  return repaired;
}

static bool proceed(Inverter *inverter, const Target *rest) {
  return rest ? invert_target(inverter, *rest) : finish(inverter);
}

static uint64_t settled_bits(const Problem *problem, NodeId variable) {
  uint64_t settled = 0;
  vec_each (step, &problem->trial)
    if (step->variable == variable)
      settled |= step->settled;
  return settled;
}

static bool assign(Inverter *inverter, Target target, uint64_t value) {
  Problem *problem = inverter->problem;
  size_t length = problem->trial.count;
  problem_set(problem, target.node, value, target.is_loose ? 0 : target.mask);
  if (proceed(inverter, target.rest))
    return true;
  problem_undo(problem, length);
  return false;
}

/* Of the `open` bytes, those that come closest to the target, through `table` if there is one. */
static ByteSet closest_bytes(Inverter *inverter, Target target, const NodeTable *table,
                             ByteSet open) {
  ByteSet closest = {0};
  uint64_t least = UINT64_MAX - 1;
  for (unsigned word = 0; word < 4; word++) {
    for (uint64_t bits = open.words[word]; bits; bits &= bits - 1) {
      uint8_t byte = word * 64 + __builtin_ctzll(bits);
      uint64_t distance = invert_distance(target, table ? table->entries[byte] : byte);
      if (distance < least) {
        least = distance;
        closest = (ByteSet){0};
      }
      if (distance == least)
        byte_set_add(&closest, byte);
    }
  }
  inverter->fuel -= (int)byte_set_count(&open) / 32;
  return closest;
}

static bool invert_variable(Inverter *inverter, Target target, Node node) {
  Problem *problem = inverter->problem;
  uint64_t value = target.value;
  if (node.op == NODE_LENGTH && value > problem->max_length) {
    value &= target.mask;
    if (value > problem->max_length)
      return false;
  }
  if (node.op == NODE_BYTE) {
    ByteSet open = problem_allowed(problem, target.node);
    if (!byte_set_has(&open, value)) {
      if (target.mask == 0xff && !target.lean)
        return false;
      open = closest_bytes(inverter, target, NULL, open);
      if (byte_set_is_empty(&open))
        return false;
      value = problem_choose(problem, node.a, open);
    }
  }
  return !((value ^ node.value) & settled_bits(problem, target.node)) &&
         assign(inverter, target, value);
}

static bool invert_table(Inverter *inverter, Target target, const Operation *operation) {
  Problem *problem = inverter->problem;
  NodeId index = operation->node.a;
  ByteSet open = operation->a.op == NODE_BYTE ? problem_allowed(problem, index) : byte_set_full();
  const NodeTable *table = &problem->cone.source.tables[operation->node.b];
  open = closest_bytes(inverter, target, table, open);
  if (!target.lean && problem_facts(problem, target.node).bounds.high <= UINT8_MAX &&
      target.mask != node_mask(operation->node.width)) {
    ByteSet exact = closest_bytes(
        inverter, (Target){.mask = node_mask(operation->node.width), .value = target.value}, table,
        open);
    if (!byte_set_is_empty(&exact) &&
        invert_target(inverter, invert_loosely(target, index,
                                               problem_choose(problem, operation->a.first, exact))))
      return true;
  }
  /* A second entry is for when a link objects to the first. */
  for (int tries = 0; tries < 2 && !byte_set_is_empty(&open); tries++) {
    uint8_t entry = problem_choose(problem, operation->a.first, open);
    if (invert_target(inverter, invert_exactly(target, index, entry, 0)))
      return true;
    byte_set_remove(&open, entry);
  }
  return false;
}

static bool apply_rule(Inverter *inverter, Target target, Node node) {
  if (node_arity(node.op) == 0)
    return invert_variable(inverter, target, node);
  const Node *nodes = inverter->problem->cone.nodes.items;
  Operation operation = {node, nodes[node.a], nodes[node_arity(node.op) == 2 ? node.b : node.a]};
  if (node_is_float_arithmetic(node.op))
    return invert_float(inverter, target, &operation);
  switch (node.op) {
  case NODE_TABLE:
    return invert_table(inverter, target, &operation);
  case NODE_FUNCTION:
    return invert_function(inverter, target, &operation);
  case NODE_ADD:
  case NODE_SUB:
  case NODE_MUL:
  case NODE_UDIV:
  case NODE_SDIV:
  case NODE_UREM:
  case NODE_SREM:
    return invert_arithmetic(inverter, target, &operation);
  case NODE_UCMP:
  case NODE_SCMP:
  case NODE_FCMP:
    return invert_comparison(inverter, target, &operation);
  default:
    return invert_bits(inverter, target, &operation);
  }
}

bool invert_target(Inverter *inverter, Target target) {
  Problem *problem = inverter->problem;
  Cone *cone = &problem->cone;
  if (--inverter->fuel < 0 ||
      cone->steps - inverter->first_step > PASS_LIMIT * (cone->nodes.count + FUEL))
    return false;
  cone->steps += 8;
  Node node = problem_node(problem, target.node);
  Bounds bounds = problem_facts(problem, target.node).bounds;
  target.mask &= node_mask(node.width);
  target.value = (target.value & target.mask) | (node.value & ~target.mask);
  if (target.value == node.value)
    return proceed(inverter, target.rest);
  if (target.lean)
    target.value = bounds_round(bounds, target.value, target.lean > 0);
  return target.value != node.value && invert_can_move(inverter, target.node) &&
         bounds_admit(bounds, target.mask, target.value) && apply_rule(inverter, target, node);
}

bool invert_guess(Inverter *inverter, Target target) {
  int reserve = inverter->fuel / 3;
  inverter->fuel -= reserve;
  bool found = invert_target(inverter, target);
  inverter->fuel = MAX(inverter->fuel, 0) + reserve;
  return found;
}

static Inverter inverter_for(Problem *problem) {
  return (Inverter){.problem = problem, .fuel = FUEL, .first_step = problem->cone.steps};
}

bool invert_solve(Problem *problem) {
  Inverter inverter = inverter_for(problem);
  return meet_goal(&inverter, problem->goal);
}

bool invert_repair(Problem *problem) {
  Inverter inverter = inverter_for(problem);
  return finish(&inverter);
}
