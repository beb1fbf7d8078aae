/* Carries facts along edges. Known constants settle most questions; the prover gets the rest. */
#include "model/paths/knowledge.h"

#include "abi/node_apply.h"
#include "model/paths/relevance.h"

/* A chain of `else if` piles up a fact per test. Beyond this many, new ones are not kept. */
enum { FACT_LIMIT = 32 };
enum { CONTRADICTION = UINT32_MAX };

struct Knowledge {
  const Model *model;
  Prover *prover;
  Terms terms;
  Relevance relevance;
  Sets sets;
  Map followed;  /* by facts and edge: the facts beyond it, or CONTRADICTION */
  Map of_result; /* the facts that say what a callee returned: its step's rank */
  Indices facts; /* those at hand */
  Indices query;
};

Knowledge *knowledge_new(const Model *model, uint32_t function, Prover *prover) {
  Knowledge *knowledge = memory_new(1, sizeof *knowledge);
  knowledge->model = model;
  knowledge->prover = prover;
  if (prover) {
    knowledge->terms = terms_of_function(model, function, TERMS_TO_PROVE);
    knowledge->relevance = relevance_of_function(&knowledge->terms, function);
  }
  return knowledge;
}

void knowledge_free(Knowledge *knowledge) {
  relevance_free(&knowledge->relevance);
  terms_free(&knowledge->terms);
  sets_free(&knowledge->sets);
  map_free(&knowledge->followed);
  map_free(&knowledge->of_result);
  vec_free(&knowledge->facts);
  vec_free(&knowledge->query);
  free(knowledge);
}

static void take_in_hand(Knowledge *knowledge, Facts facts) {
  knowledge->facts.count = 0;
  for (uint32_t i = 0; i < sets_size(&knowledge->sets, facts); i++)
    vec_push(&knowledge->facts, sets_member(&knowledge->sets, facts, i));
}

static Facts put_down(Knowledge *knowledge, const Step *step) {
  relevance_keep_for_step(&knowledge->relevance, step, &knowledge->facts);
  return sets_from(&knowledge->sets, &knowledge->facts);
}

static void learn(Knowledge *knowledge, NodeId fact) {
  if (!pool_is_constant(&knowledge->terms.pool, fact) && !indices_contain(&knowledge->facts, fact))
    vec_push(&knowledge->facts, fact);
}

/* Whether the facts at hand fix a term's value in so many words. */
static bool is_fixed(Knowledge *knowledge, NodeId term, uint64_t *value) {
  Pool *pool = &knowledge->terms.pool;
  Node node = pool_node(pool, term);
  *value = node.value;
  if (node.op == NODE_CONSTANT)
    return true;
  NodeId denial = node.width == 1 ? pool_not(pool, term) : NODE_NONE;
  vec_each (id, &knowledge->facts) {
    Node fact = pool_node(pool, *id);
    bool pins = fact.op == NODE_UCMP && fact.detail == RELATION_EQUAL && fact.a == term &&
                pool_is_constant(pool, fact.b);
    *value = pins ? pool_node(pool, fact.b).value : *id == term;
    if (pins || *id == term || *id == denial)
      return true;
  }
  uint64_t a, b = 0;
  if (!node_arity(node.op) || !is_fixed(knowledge, node.a, &a) ||
      (node_arity(node.op) == 2 && !is_fixed(knowledge, node.b, &b)))
    return false;
  *value = node_apply(&node, pool->tables.items, pool_width(pool, node.a), a, b);
  return true;
}

/* Products, quotients and floating point can cost the prover its whole budget, and rarely pay. */
static bool is_easy(const Pool *pool, NodeId term) {
  Node node = pool_node(pool, term);
  if ((node.op >= NODE_MUL && node.op <= NODE_SREM) || node_is_float_arithmetic(node.op))
    return false;
  return !node_arity(node.op) ||
         ((node_arity(node.op) == 1 || is_easy(pool, node.b)) && is_easy(pool, node.a));
}

static bool may_hold(Knowledge *knowledge, NodeId condition) {
  const Pool *pool = &knowledge->terms.pool;
  uint64_t value;
  if (is_fixed(knowledge, condition, &value))
    return value;
  Indices *query = &knowledge->query;
  query->count = 0;
  vec_each (fact, &knowledge->facts) {
    if (is_easy(pool, *fact))
      vec_push(query, *fact);
  }
  relevance_keep_for_term(&knowledge->relevance, condition, query);
  if (!query->count || !is_easy(pool, condition))
    return true;
  vec_push(query, condition);
  Formula formula = pool_formula(pool);
  return prover_check(knowledge->prover, &formula, query->items, query->count) != SATISFIABLE_NO;
}

static bool assume(Knowledge *knowledge, NodeId condition) {
  if (!may_hold(knowledge, condition))
    return false;
  uint64_t value;
  if (knowledge->facts.count < FACT_LIMIT && !is_fixed(knowledge, condition, &value))
    learn(knowledge, condition);
  return true;
}

static void bind_phis(Knowledge *knowledge, const Step *step, LLVMBasicBlockRef origin) {
  Pool *pool = &knowledge->terms.pool;
  each_phi (phi, step) {
    NodeId variable = terms_value(&knowledge->terms, phi);
    NodeId incoming = terms_value(&knowledge->terms, phi_incoming(phi, origin));
    uint64_t value;
    if (!variable || !incoming || !relevance_wants(&knowledge->relevance, step, variable))
      continue;
    if (is_fixed(knowledge, incoming, &value))
      learn(knowledge, operator_equals(pool, variable, value));
    else if (knowledge->facts.count < FACT_LIMIT)
      learn(knowledge, pool_compare(pool, NODE_UCMP, RELATION_EQUAL, variable, incoming));
  }
}

Facts knowledge_on_entry(Knowledge *knowledge, const Step *entry, LLVMValueRef call) {
  Pool *pool = &knowledge->terms.pool;
  LLVMValueRef function = knowledge->model->sites->functions.items[entry->function].value;
  knowledge->facts.count = 0;
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    NodeId constant = operator_constant(pool, LLVMGetOperand(call, i));
    if (constant)
      learn(knowledge,
            operator_equals(pool, terms_value(&knowledge->terms, LLVMGetParam(function, i)),
                            pool_node(pool, constant).value));
  }
  return put_down(knowledge, entry);
}

static Facts follow_anew(Knowledge *knowledge, Facts facts, const Step *step, const Edge *edge) {
  take_in_hand(knowledge, facts);
  NodeId side = step->kind == STEP_SITE ? terms_side(&knowledge->terms, edge->outcome) : NODE_NONE;
  if (side && !assume(knowledge, side))
    return CONTRADICTION;
  const Step *next = model_step(knowledge->model, edge->to);
  bind_phis(knowledge, next, edge->origin);
  return put_down(knowledge, next);
}

bool knowledge_follow(Knowledge *knowledge, Facts *facts, const Step *step, const Edge *edge) {
  if (!edge_is_possible(knowledge->model, edge))
    return false;
  if (!knowledge->prover)
    return true;
  uint64_t key = (uint64_t)*facts << 32 | (uint64_t)(edge - knowledge->model->edges.items);
  if (map_add(&knowledge->followed, key))
    *map_at(&knowledge->followed, key) = follow_anew(knowledge, *facts, step, edge);
  *facts = map_get(&knowledge->followed, key);
  return *facts != CONTRADICTION;
}

Facts knowledge_after_call(Knowledge *knowledge, Facts facts, const Step *step,
                           const Results *results) {
  if (!knowledge->prover)
    return facts;
  Pool *pool = &knowledge->terms.pool;
  take_in_hand(knowledge, facts);
  NodeId result = terms_value(&knowledge->terms, step->last);
  if (result && knowledge->model->calls.items[step->index].is_well_typed) {
    NodeId fact = results->any_nonzero ? pool_nonzero(pool, result) : pool_constant(pool, 1, 0);
    bool is_anything = false;
    vec_each (constant, &results->constants) {
      fact = pool_binary(pool, NODE_OR, fact, operator_equals(pool, result, *constant));
      is_anything |= results->any_nonzero && *constant == 0;
    }
    if (!is_anything) {
      learn(knowledge, fact);
      *map_at(&knowledge->of_result, fact) = step->rank + 1;
    }
  }
  return put_down(knowledge, step + 1);
}

void knowledge_results(Knowledge *knowledge, Facts facts, const Step *step, Results *results) {
  Pool *pool = &knowledge->terms.pool;
  bool has_term = knowledge->prover && LLVMGetNumOperands(step->last);
  NodeId term = has_term ? terms_value(&knowledge->terms, LLVMGetOperand(step->last, 0)) : 0;
  take_in_hand(knowledge, facts);
  uint64_t value;
  bool is_constant = term && is_fixed(knowledge, term, &value);
  results->constants.count = 0;
  if (is_constant || !term || may_hold(knowledge, operator_equals(pool, term, 0)))
    vec_push(&results->constants, is_constant ? value : 0);
  results->any_nonzero = !is_constant && (!term || may_hold(knowledge, pool_nonzero(pool, term)));
}

Facts knowledge_common(Knowledge *knowledge, Facts a, Facts b) {
  return sets_intersection(&knowledge->sets, a, b);
}

Facts knowledge_essential(Knowledge *knowledge, Facts facts) {
  NodeId latest = NODE_NONE;
  for (uint32_t i = 0; i < sets_size(&knowledge->sets, facts); i++) {
    NodeId fact = sets_member(&knowledge->sets, facts, i);
    if (map_get(&knowledge->of_result, fact) > map_get(&knowledge->of_result, latest))
      latest = fact;
  }
  return latest ? sets_single(&knowledge->sets, latest) : SET_EMPTY;
}
