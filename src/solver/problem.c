/* The goal comes first in the cone, so trying values against it never pays for the links. */
#include "solver/problem.h"

#include "base/hash.h"

/* Room for a table-driven checksum over 2 KB, once as the goal and once among the links. */
enum { GOAL_NODE_LIMIT = 1 << 14, CONE_NODE_LIMIT = 1 << 15 };

void problem_free(Problem *problem) {
  cone_free(&problem->cone);
  vec_free(&problem->links);
  vec_free(&problem->links_are_in);
  vec_free(&problem->facts);
  vec_free(&problem->trial);
  vec_free(&problem->found);
  vec_free(&problem->fallback.changes);
}

bool problem_begin(Problem *problem, Goal goal) {
  cone_clear(&problem->cone);
  problem->links.count = problem->links_are_in.count = 0;
  problem->facts.count = problem->trial.count = 0;
  problem->keeps_prefix = true;
  problem->has_fallback = false;
  problem->goal = goal;
  problem->goal.node = cone_add(&problem->cone, goal.node, GOAL_NODE_LIMIT);
  return problem->goal.node != NODE_NONE;
}

void problem_drop_prefix(Problem *problem) {
  problem_undo(problem, 0);
  problem->keeps_prefix = false;
  problem->links.count = problem->facts.count = 0;
}

ByteSet problem_allowed(Problem *problem, NodeId byte) {
  uint32_t offset = problem->cone.nodes.items[byte].a;
  return problem->keeps_prefix ? prefix_allowed(problem->prefix, offset) : byte_set_full();
}

uint8_t problem_choose(const Problem *problem, uint32_t offset, ByteSet values) {
  return truth_choose(values, hash_mix(problem->seed, offset));
}

static Bounds bounds_of_leaf(Problem *problem, NodeId id) {
  const Node *node = &problem->cone.nodes.items[id];
  uint64_t original = cone_original(&problem->cone, id), mask = node_mask(node->width);
  if (node->op == NODE_CONSTANT)
    return bounds_of_range(original, original);
  if (node->op == NODE_LENGTH)
    return bounds_of_range(0, MIN(mask, MAX(original, problem->max_length)));
  if (node->op != NODE_BYTE)
    return bounds_of_range(0, mask);
  ByteSet allowed = problem_allowed(problem, id);
  byte_set_add(&allowed, (uint8_t)original);
  return bounds_of_range(byte_set_least(&allowed), byte_set_greatest(&allowed));
}

/* A digit's value comes from a table, and only its bounds tell which bits of a sum it can supply.
 * The many bytes of a checksum are free, and are not worth a look at each entry. */
static Bounds bounds_of_entries(Problem *problem, const Node *node) {
  enum { DIGIT_LIMIT = 128 };
  uint64_t mask = node_mask(node->width);
  ByteSet allowed = problem_allowed(problem, node->a);
  if (byte_set_count(&allowed) > DIGIT_LIMIT)
    return bounds_of_range(0, mask);
  byte_set_add(&allowed, (uint8_t)cone_original(&problem->cone, node->a));
  const uint64_t *entries = problem->cone.source.tables[node->b].entries;
  uint64_t low = mask, high = 0;
  for (unsigned byte = 0; byte < 256; byte++) {
    if (byte_set_has(&allowed, (uint8_t)byte)) {
      low = MIN(low, entries[byte] & mask);
      high = MAX(high, entries[byte] & mask);
    }
  }
  problem->cone.steps += 64;
  return bounds_of_range(low, high);
}

static NodeFacts derive_facts(Problem *problem, NodeId id) {
  const Node *nodes = problem->cone.nodes.items, *node = &nodes[id];
  unsigned arity = node_arity(node->op);
  if (arity == 0)
    return (NodeFacts){bounds_of_leaf(problem, id), node_is_variable(node) ? id : NODE_NONE};
  const NodeFacts *a = &problem->facts.items[node->a];
  if (node->op == NODE_TABLE && nodes[node->a].op == NODE_BYTE)
    return (NodeFacts){bounds_of_entries(problem, node), a->newest_variable};
  const NodeFacts *b = arity == 2 ? &problem->facts.items[node->b] : a;
  return (NodeFacts){bounds_apply(node, nodes[node->a].width, a->bounds, b->bounds),
                     MAX(a->newest_variable, b->newest_variable)};
}

NodeFacts problem_facts(Problem *problem, NodeId id) {
  while (problem->facts.count <= id) {
    NodeId next = (NodeId)problem->facts.count;
    vec_push(&problem->facts, next ? derive_facts(problem, next) : (NodeFacts){0});
    problem->cone.steps += 2;
  }
  return problem->facts.items[id];
}

bool problem_may_be_solvable(Problem *problem) {
  Goal goal = problem->goal;
  Bounds bounds = problem_facts(problem, goal.node).bounds;
  if (goal.negated)
    return bounds.low != bounds.high || goal_accepts(goal, bounds.low);
  for (uint32_t i = 0; i < goal.value_count; i++)
    if (bounds_admit(bounds, UINT64_MAX, goal.values[i]))
      return true;
  return false;
}

void problem_set(Problem *problem, NodeId variable, uint64_t value, uint64_t settled) {
  vec_push(&problem->trial,
           (TrialStep){variable, problem->cone.nodes.items[variable].value, settled});
  cone_set(&problem->cone, variable, value);
}

void problem_undo(Problem *problem, size_t length) {
  while (problem->trial.count > length) {
    TrialStep step = vec_pop(&problem->trial);
    cone_set(&problem->cone, step.variable, step.old_value);
  }
}

bool problem_meets_goal(Problem *problem) {
  if (!goal_accepts(problem->goal, cone_value(&problem->cone, problem->goal.node)))
    return false;
  if (!problem->has_fallback) {
    problem_answer(problem, &problem->fallback);
    problem->fallback.keeps_prefix = false;
    problem->has_fallback = true;
  }
  return true;
}

static bool is_loaded(const Problem *problem, Goal link) {
  vec_each (known, &problem->links)
    if (known->node == link.node && known->values == link.values &&
        known->value_count == link.value_count && known->negated == link.negated)
      return true;
  return false;
}

static void load_links(Problem *problem, Footprint variables) {
  if (!variables.filter)
    return;
  prefix_find_links(problem->prefix, variables, &problem->found);
  vec_each (position, &problem->found) {
    Goal link = problem->prefix->links.items[*position].goal;
    size_t known_nodes = problem->cone.nodes.count;
    link.node = cone_add(&problem->cone, link.node, CONE_NODE_LIMIT);
    if (!link.node)
      return;
    if (link.node >= known_nodes || !is_loaded(problem, link))
      vec_push(&problem->links, link);
  }
}

/* Adds a variable to those whose links are about to be loaded, unless they have been. */
static void request_links(Problem *problem, NodeId variable, Footprint *requested) {
  if (problem->links_are_in.count <= variable)
    vec_resize(&problem->links_are_in, problem->cone.nodes.count);
  if (!problem->links_are_in.items[variable])
    footprint_add(requested, &problem->cone.nodes.items[variable]);
  problem->links_are_in.items[variable] = true;
}

void problem_load_links_of_goal(Problem *problem) {
  Footprint requested = FOOTPRINT_EMPTY;
  vec_each (variable, &problem->cone.variables)
    if (*variable <= problem->goal.node)
      request_links(problem, *variable, &requested);
  load_links(problem, requested);
}

bool problem_keeps_links(Problem *problem, Goal *broken) {
  if (!problem->keeps_prefix)
    return true;
  Footprint requested = FOOTPRINT_EMPTY;
  vec_each (step, &problem->trial)
    request_links(problem, step->variable, &requested);
  load_links(problem, requested);
  vec_each (link, &problem->links) {
    if (!goal_accepts(*link, cone_value(&problem->cone, link->node))) {
      *broken = *link;
      return false;
    }
  }
  return true;
}

void problem_answer(const Problem *problem, Answer *answer) {
  const Cone *cone = &problem->cone;
  answer->changes.count = 0;
  vec_each (variable, &cone->variables) {
    uint64_t value = cone->nodes.items[*variable].value;
    if (value != cone_original(cone, *variable))
      vec_push(&answer->changes, (Assignment){cone->origins.items[*variable], value});
  }
  answer->keeps_prefix = problem->keeps_prefix;
  answer->layer = problem->layer;
}
