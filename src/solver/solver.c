/* Asks the layers in order of cost: first for an answer that keeps the prefix, then for any. */
#include "solver/solver.h"

#include "solver/layers.h"

struct Solver {
  Prefix prefix;
  Problem problem;
  Smt *smt;
  SolverStatistics statistics;
};

Solver *solver_new(uint32_t max_length, uint64_t seed) {
  Solver *solver = memory_new(1, sizeof *solver);
  solver->problem = (Problem){.prefix = &solver->prefix, .max_length = max_length, .seed = seed};
  solver->smt = smt_new();
  return solver;
}

void solver_free(Solver *solver) {
  if (!solver)
    return;
  prefix_free(&solver->prefix);
  problem_free(&solver->problem);
  smt_free(solver->smt);
  free(solver);
}

uint32_t solver_limit_length(Solver *solver, uint32_t max_length) {
  uint32_t before = solver->problem.max_length;
  solver->problem.max_length = max_length;
  return before;
}

void solver_limit_time(Solver *solver, unsigned milliseconds) {
  smt_limit_time(solver->smt, milliseconds);
}

void solver_begin(Solver *solver, const Formula *formula) {
  prefix_begin(&solver->prefix, formula);
  cone_attach(&solver->problem.cone, formula);
}

void solver_assume(Solver *solver, Goal goal) {
  prefix_assume(&solver->prefix, goal);
}

const SolverStatistics *solver_statistics(const Solver *solver) {
  return &solver->statistics;
}

static bool answer_with_trial(const Problem *problem, Answer *answer) {
  problem_answer(problem, answer);
  return true;
}

static bool answer_with_fallback(const Problem *problem, Answer *answer) {
  if (!problem->has_fallback)
    return false;
  answer->changes.count = 0;
  vec_append(&answer->changes, problem->fallback.changes.items, problem->fallback.changes.count);
  answer->keeps_prefix = false;
  answer->layer = problem->fallback.layer;
  return true;
}

static bool run_layer(Problem *problem, Layer layer, bool solve(Problem *)) {
  problem->layer = layer;
  return solve(problem);
}

static Satisfiable run_z3(Solver *solver) {
  solver->problem.layer = LAYER_Z3;
  return exact_solve(&solver->problem, solver->smt);
}

static Satisfiable run_layers(Solver *solver, bool may_use_z3) {
  Problem *problem = &solver->problem;
  if (!problem_may_be_solvable(problem))
    return SATISFIABLE_NO;
  if (run_layer(problem, LAYER_INVERSION, invert_solve) ||
      run_layer(problem, LAYER_ENUMERATION, enumerate_solve))
    return SATISFIABLE_YES;
  return may_use_z3 ? run_z3(solver) : SATISFIABLE_UNKNOWN;
}

static bool find_in_general(Solver *solver, Goal goal, bool may_use_z3, Answer *answer) {
  Problem *problem = &solver->problem;
  if (!problem_begin(problem, goal))
    return false;
  Satisfiable verdict = run_layers(solver, may_use_z3);
  if (verdict == SATISFIABLE_YES)
    return answer_with_trial(problem, answer);
  if (answer_with_fallback(problem, answer))
    return true;
  problem_drop_prefix(problem);
  /* If Z3 gave up with the assumptions, it is not asked again without them. */
  return run_layers(solver, may_use_z3 && verdict == SATISFIABLE_NO) == SATISFIABLE_YES &&
         answer_with_trial(problem, answer);
}

/* The NODE_BYTE below a node of one byte. */
static NodeId find_byte(const Node *nodes, NodeId id) {
  while (nodes[id].op != NODE_BYTE)
    id = node_is_of_one_byte(&nodes[nodes[id].a]) ? nodes[id].a : nodes[id].b;
  return id;
}

static bool has_links(Solver *solver, const Node *byte) {
  Footprint footprint = FOOTPRINT_EMPTY;
  footprint_add(&footprint, byte);
  prefix_find_links(&solver->prefix, footprint, &solver->problem.found);
  return solver->problem.found.count > 0;
}

/* For a byte that links use: its preferred `value` with the links repaired, or else another. */
static bool find_linked_byte(Solver *solver, Goal goal, ByteSet values, uint8_t value,
                             bool may_use_z3) {
  Problem *problem = &solver->problem;
  if (!problem_begin(problem, goal))
    return false;
  NodeId byte = problem->cone.variables.items[0];
  problem->layer = LAYER_BYTE_SET;
  problem_set(problem, byte, value, 0xff);
  if (invert_repair(problem))
    return true;
  problem_undo(problem, 0);
  problem->layer = LAYER_ENUMERATION;
  return enumerate_byte(problem, byte, values) || (may_use_z3 && run_z3(solver) == SATISFIABLE_YES);
}

static bool find_in_byte_set(Solver *solver, Goal goal, ByteSet wanted, bool may_use_z3,
                             Answer *answer) {
  if (byte_set_is_empty(&wanted))
    return false;
  const Node *nodes = solver->prefix.nodes;
  NodeId byte = find_byte(nodes, goal.node);
  uint32_t offset = nodes[byte].a;
  ByteSet open = byte_set_intersect(wanted, prefix_allowed(&solver->prefix, offset));
  bool keeps_prefix = !byte_set_is_empty(&open);
  uint8_t value = problem_choose(&solver->problem, offset, keeps_prefix ? open : wanted);
  if (keeps_prefix && has_links(solver, &nodes[byte])) {
    if (find_linked_byte(solver, goal, open, value, may_use_z3))
      return answer_with_trial(&solver->problem, answer);
    keeps_prefix = false;
  }
  if (value != nodes[byte].value)
    vec_push(&answer->changes, (Assignment){byte, value});
  answer->keeps_prefix = keeps_prefix;
  return true;
}

static bool find(Solver *solver, Goal goal, bool may_use_z3, Answer *answer) {
  const Node *node = &solver->prefix.nodes[goal.node];
  answer->changes.count = 0;
  answer->keeps_prefix = true;
  answer->layer = LAYER_BYTE_SET;
  if (goal_accepts(goal, node->value))
    return true;
  ByteSet wanted;
  if (node_is_of_one_byte(node) && truth_tabulate(&solver->prefix.truth, goal, &wanted))
    return find_in_byte_set(solver, goal, wanted, may_use_z3, answer);
  return find_in_general(solver, goal, may_use_z3, answer);
}

bool solver_find(Solver *solver, Goal goal, bool may_use_z3, Answer *answer) {
  bool found = find(solver, goal, may_use_z3, answer);
  SolverStatistics *statistics = &solver->statistics;
  statistics->queries++;
  statistics->answers[answer->layer] += found;
  statistics->z3_calls = smt_calls(solver->smt);
  /* A query on one byte takes about 4 steps, and two nodes of a cone take one. */
  uint64_t nodes = solver->problem.cone.steps + solver->prefix.truth.cone.steps;
  statistics->steps =
      4 * statistics->queries + nodes / 2 + solver->prefix.steps + smt_steps(solver->smt);
  return found;
}
