/* Runs Z3 on a budget. Its default solver spends milliseconds on choosing and building tactics, so
 * one short pipeline down to its SAT solver is built once. */
#include "solver/smt.h"

#include "solver/smt_terms.h"

#include <string.h>

enum {
  /* Z3 keeps every term until its context goes, and a new context costs about 10 ms. */
  TERMS_PER_CONTEXT = 200000,
  /* Z3 does not count the gates that it makes, so a question is refused if it has more than this
   * many for each unit of effort. */
  GATES_PER_EFFORT = 1,
  STEPS_PER_EFFORT = 30,
  STEPS_PER_CALL = 50000,
};

struct Smt {
  Z3_context z3;
  Z3_tactic tactic;
  Z3_model model;
  size_t terms_made;
  uint64_t effort_spent; /* by this context */
  uint64_t calls, steps;
  unsigned time_limit_ms;

  const Cone *cone;
  Vec(Z3_ast) terms; /* by node; NULL where none is needed */
  Vec(Z3_ast) requirements;
  Indices stack;
  uint64_t gates;
  bool failed;
};

static Z3_tactic make_tactic(Z3_context z3) {
  static const char *const stages[] = {"simplify", "bit-blast", "sat"};
  Z3_tactic whole = NULL;
  for (size_t i = 0; i < COUNT_OF(stages); i++) {
    Z3_tactic stage = Z3_mk_tactic(z3, stages[i]);
    Z3_tactic_inc_ref(z3, stage);
    if (whole) {
      Z3_tactic joined = Z3_tactic_and_then(z3, whole, stage);
      Z3_tactic_inc_ref(z3, joined);
      Z3_tactic_dec_ref(z3, whole);
      Z3_tactic_dec_ref(z3, stage);
      stage = joined;
    }
    whole = stage;
  }
  return whole;
}

static void open_context(Smt *smt) {
  Z3_config config = Z3_mk_config();
  smt->z3 = Z3_mk_context(config);
  Z3_del_config(config);
  if (!smt->z3)
    memory_exhausted();
  Z3_set_error_handler(smt->z3, NULL);
  smt->tactic = make_tactic(smt->z3);
  smt->terms_made = smt->effort_spent = 0;
}

static void drop_model(Smt *smt) {
  if (smt->model)
    Z3_model_dec_ref(smt->z3, smt->model);
  smt->model = NULL;
}

static void close_context(Smt *smt) {
  if (!smt->z3)
    return;
  drop_model(smt);
  Z3_tactic_dec_ref(smt->z3, smt->tactic);
  Z3_del_context(smt->z3);
  smt->z3 = NULL;
}

Smt *smt_new(void) {
  return memory_new(1, sizeof(Smt));
}

void smt_free(Smt *smt) {
  close_context(smt);
  vec_free(&smt->terms);
  vec_free(&smt->requirements);
  vec_free(&smt->stack);
  free(smt);
}

void smt_begin(Smt *smt, const Cone *cone) {
  if (smt->terms_made > TERMS_PER_CONTEXT)
    close_context(smt);
  if (!smt->z3)
    open_context(smt);
  drop_model(smt);
  smt->cone = cone;
  smt->terms.count = smt->requirements.count = smt->gates = 0;
  smt->failed = false;
  vec_resize(&smt->terms, cone->nodes.count);
}

/* Roughly how many gates the node becomes. */
static uint64_t count_gates(const Node *nodes, const Node *node) {
  uint64_t width = node->width;
  switch (node->op) {
  case NODE_MUL:
    if (nodes[node->b].op == NODE_CONSTANT)
      return 4 * width * __builtin_popcountll(nodes[node->b].value);
    return 2 * width * width;
  case NODE_UDIV:
  case NODE_SDIV:
  case NODE_UREM:
  case NODE_SREM:
    return 6 * width * width;
  case NODE_TABLE:
    return 32 * width;
  case NODE_ADD:
  case NODE_SUB:
    return 4 * width;
  default:
    return node_arity(node->op) == 2 && node->op != NODE_CONCAT ? nodes[node->a].width : 0;
  }
}

/* The term for `root`, or NULL if Z3 has failed. */
static Z3_ast translate(Smt *smt, NodeId root) {
  const Node *nodes = smt->cone->nodes.items;
  Z3_ast *terms = smt->terms.items;
  smt->stack.count = 0;
  vec_push(&smt->stack, root);
  while (!terms[root] && !smt->failed) {
    NodeId id = vec_last(&smt->stack);
    const Node *node = &nodes[id];
    unsigned arity = node_is_opaque(node->op) ? 0 : node_arity(node->op);
    if (arity >= 1 && !terms[node->a]) {
      vec_push(&smt->stack, node->a);
    } else if (arity == 2 && !terms[node->b]) {
      vec_push(&smt->stack, node->b);
    } else {
      terms[id] = smt_term(smt->z3, nodes, smt->cone->source.tables, id, terms);
      smt->failed = !terms[id];
      smt->gates += count_gates(nodes, node);
      smt->terms_made += node->op == NODE_TABLE ? 256 : 1;
      smt->steps += 100;
      smt->stack.count--;
    }
  }
  return smt->failed ? NULL : terms[root];
}

static Z3_ast either(Z3_context z3, Z3_ast a, Z3_ast b) {
  return a ? Z3_mk_or(z3, 2, (Z3_ast[]){a, b}) : b;
}

void smt_require(Smt *smt, Goal goal) {
  Z3_context z3 = smt->z3;
  Z3_ast term = translate(smt, goal.node), listed = NULL;
  if (!term)
    return;
  unsigned width = smt->cone->nodes.items[goal.node].width;
  for (uint32_t i = 0; i < goal.value_count; i++)
    if (goal.values[i] <= node_mask(width))
      listed = either(z3, listed, Z3_mk_eq(z3, term, smt_constant(z3, width, goal.values[i])));
  if (!listed)
    listed = Z3_mk_false(z3);
  smt->terms_made += goal.value_count;
  vec_push(&smt->requirements, goal.negated ? Z3_mk_not(z3, listed) : listed);
}

void smt_require_among(Smt *smt, NodeId byte, ByteSet values) {
  Z3_context z3 = smt->z3;
  Z3_ast term = translate(smt, byte), among = NULL;
  if (!term || byte_set_count(&values) == 256)
    return;
  for (unsigned low = 0; low < 256; low++) {
    if (!byte_set_has(&values, low))
      continue;
    unsigned high = low;
    while (high < 255 && byte_set_has(&values, high + 1))
      high++;
    Z3_ast ends[] = {Z3_mk_bvuge(z3, term, smt_constant(z3, 8, low)),
                     Z3_mk_bvule(z3, term, smt_constant(z3, 8, high))};
    among = either(z3, among, Z3_mk_and(z3, 2, ends));
    smt->terms_made += 4;
    low = high;
  }
  vec_push(&smt->requirements, among ? among : Z3_mk_false(z3));
}

void smt_require_at_most(Smt *smt, NodeId node, uint64_t limit) {
  Z3_ast term = translate(smt, node);
  unsigned width = smt->cone->nodes.items[node].width;
  if (term && limit < node_mask(width))
    vec_push(&smt->requirements, Z3_mk_bvule(smt->z3, term, smt_constant(smt->z3, width, limit)));
}

void smt_limit_time(Smt *smt, unsigned milliseconds) {
  smt->time_limit_ms = milliseconds;
}

static void limit_effort(const Smt *smt, Z3_solver solver, unsigned effort) {
  Z3_context z3 = smt->z3;
  Z3_params parameters = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, parameters);
  Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "rlimit"), effort);
  if (smt->time_limit_ms)
    Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "timeout"), smt->time_limit_ms);
  /* Z3 would otherwise take over the handler of Ctrl-C. */
  Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  Z3_solver_set_params(z3, solver, parameters);
  Z3_params_dec_ref(z3, parameters);
}

static void account(Smt *smt, Z3_solver solver) {
  Z3_context z3 = smt->z3;
  Z3_stats statistics = Z3_solver_get_statistics(z3, solver);
  Z3_stats_inc_ref(z3, statistics);
  for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++) {
    if (strcmp(Z3_stats_get_key(z3, statistics, i), "rlimit count") != 0)
      continue;
    uint64_t total = Z3_stats_is_uint(z3, statistics, i)
                         ? Z3_stats_get_uint_value(z3, statistics, i)
                         : (uint64_t)Z3_stats_get_double_value(z3, statistics, i);
    smt->steps += (uint32_t)(total - smt->effort_spent) * (uint64_t)STEPS_PER_EFFORT;
    smt->effort_spent = total;
  }
  Z3_stats_dec_ref(z3, statistics);
  smt->steps += STEPS_PER_CALL;
  smt->calls++;
}

Satisfiable smt_check(Smt *smt, unsigned effort) {
  if (smt->failed || smt->gates > (uint64_t)effort * GATES_PER_EFFORT)
    return SATISFIABLE_UNKNOWN;
  Z3_context z3 = smt->z3;
  Z3_solver solver = Z3_mk_solver_from_tactic(z3, smt->tactic);
  Z3_solver_inc_ref(z3, solver);
  limit_effort(smt, solver, effort);
  vec_each (requirement, &smt->requirements)
    Z3_solver_assert(z3, solver, *requirement);
  Z3_lbool result = Z3_solver_check(z3, solver);
  if (result == Z3_L_TRUE && (smt->model = Z3_solver_get_model(z3, solver)))
    Z3_model_inc_ref(z3, smt->model);
  account(smt, solver);
  Z3_solver_dec_ref(z3, solver);
  return smt->model ? SATISFIABLE_YES : result == Z3_L_FALSE ? SATISFIABLE_NO : SATISFIABLE_UNKNOWN;
}

bool smt_mentions(const Smt *smt, NodeId node) {
  return node < smt->terms.count && smt->terms.items[node];
}

bool smt_value(Smt *smt, NodeId variable, uint64_t *value) {
  Z3_ast result = NULL;
  return smt_mentions(smt, variable) &&
         Z3_model_eval(smt->z3, smt->model, smt->terms.items[variable], true, &result) &&
         Z3_get_numeral_uint64(smt->z3, result, value);
}

uint64_t smt_calls(const Smt *smt) {
  return smt->calls;
}

uint64_t smt_steps(const Smt *smt) {
  return smt->steps;
}
