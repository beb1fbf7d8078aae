/* The last layer: hands the goal and the links of its variables to Z3, and then takes back the
 * changes that its model made for no reason. */
#include "solver/layers.h"

enum {
  EFFORT = 100000,   /* about 30 ms, which few questions use up */
  NODE_LIMIT = 2000, /* beyond this, translating alone takes longer than that */
};

static bool goal_is_translatable(const Problem *problem) {
  for (NodeId id = 1; id <= problem->goal.node; id++)
    if (node_is_opaque(problem->cone.nodes.items[id].op))
      return false;
  return problem->goal.node <= NODE_LIMIT;
}

static void pose(Problem *problem, Smt *smt) {
  if (problem->keeps_prefix)
    problem_load_links_of_goal(problem);
  smt_begin(smt, &problem->cone);
  smt_require(smt, problem->goal);
  vec_each (link, &problem->links)
    if (link->node <= NODE_LIMIT)
      smt_require(smt, *link);
  vec_each (variable, &problem->cone.variables) {
    unsigned op = problem->cone.nodes.items[*variable].op;
    if (op == NODE_BYTE && smt_mentions(smt, *variable))
      smt_require_among(smt, *variable, problem_allowed(problem, *variable));
    else if (op == NODE_LENGTH && smt_mentions(smt, *variable))
      smt_require_at_most(smt, *variable, problem->max_length);
  }
}

static bool holds_as_posed(Problem *problem) {
  Cone *cone = &problem->cone;
  if (!goal_accepts(problem->goal, cone_value(cone, problem->goal.node)))
    return false;
  vec_each (link, &problem->links)
    if (link->node <= NODE_LIMIT && !goal_accepts(*link, cone_value(cone, link->node)))
      return false;
  return true;
}

static void adopt_model(Problem *problem, Smt *smt) {
  Cone *cone = &problem->cone;
  vec_each (variable, &cone->variables) {
    uint64_t value;
    if (smt_value(smt, *variable, &value) && value != cone_original(cone, *variable))
      problem_set(problem, *variable, value, UINT64_MAX);
  }
}

static void drop_needless_changes(Problem *problem) {
  Cone *cone = &problem->cone;
  size_t kept = 0;
  vec_each (step, &problem->trial) {
    uint64_t value = cone_value(cone, step->variable);
    cone_set(cone, step->variable, step->old_value);
    if (!holds_as_posed(problem)) {
      cone_set(cone, step->variable, value);
      problem->trial.items[kept++] = *step;
    }
  }
  problem->trial.count = kept;
}

Satisfiable exact_solve(Problem *problem, Smt *smt) {
  if (!goal_is_translatable(problem))
    return SATISFIABLE_UNKNOWN;
  pose(problem, smt);
  Satisfiable verdict = smt_check(smt, EFFORT);
  if (verdict != SATISFIABLE_YES)
    return verdict;
  adopt_model(problem, smt);
  drop_needless_changes(problem);
  if (invert_repair(problem))
    return SATISFIABLE_YES;
  problem_undo(problem, 0);
  return SATISFIABLE_UNKNOWN;
}
