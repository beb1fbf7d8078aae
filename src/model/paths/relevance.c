/* Liveness of variables, and chains of facts that lead to live ones. */
#include "model/paths/relevance.h"

/* A variable in a fact. */
typedef struct Mention {
  NodeId variable;
  uint32_t fact; /* a position in the list */
  bool is_tied;
} Mention;

static const Indices *variables_of(Relevance *relevance, NodeId term) {
  relevance->variables.count = 0;
  if (term)
    terms_variables(relevance->terms, term, &relevance->variables);
  return &relevance->variables;
}

static void want(Relevance *relevance, Bits *bits, LLVMValueRef value) {
  variables_of(relevance, terms_value(relevance->terms, value));
  vec_each (variable, &relevance->variables) {
    uint32_t number = pool_node(&relevance->terms->pool, *variable).a;
    vec_resize(bits, MAX(bits->count, number / 64 + 1));
    bits->items[number / 64] |= UINT64_C(1) << number % 64;
  }
}

bool relevance_wants(const Relevance *relevance, const Step *step, NodeId variable) {
  const Bits *bits = &relevance->wanted[step->rank];
  uint32_t number = pool_node(&relevance->terms->pool, variable).a;
  return number / 64 < bits->count && bits->items[number / 64] >> number % 64 & 1;
}

static void want_beyond(Relevance *relevance, Bits *bits, const Edge *edge) {
  const Step *next = model_step(relevance->terms->model, edge->to);
  const Bits *later = &relevance->wanted[next->rank];
  vec_resize(bits, MAX(bits->count, later->count));
  for (size_t i = 0; i < later->count; i++)
    bits->items[i] |= later->items[i];
  each_phi (phi, next) {
    NodeId variable = terms_value(relevance->terms, phi);
    if (variable && relevance_wants(relevance, next, variable))
      want(relevance, bits, phi_incoming(phi, edge->origin));
  }
}

Relevance relevance_of_function(Terms *terms, uint32_t function) {
  const Indices *order = &terms->model->functions[function].order;
  Relevance relevance = {terms, order->count, .wanted = memory_new(order->count, sizeof(Bits))};
  for (size_t rank = order->count; rank--;) {
    const Step *step = model_step(terms->model, order->items[rank]);
    if (step->kind == STEP_LEAVE)
      continue; /* all is forgotten there */
    each_edge (edge, terms->model, step)
      want_beyond(&relevance, &relevance.wanted[rank], edge);
    if (step->kind == STEP_SITE || (step->kind == STEP_RETURN && LLVMGetNumOperands(step->last)))
      want(&relevance, &relevance.wanted[rank], LLVMGetOperand(step->last, 0));
  }
  return relevance;
}

void relevance_free(Relevance *relevance) {
  for (size_t i = 0; i < relevance->step_count; i++)
    vec_free(&relevance->wanted[i]);
  free(relevance->wanted);
  vec_free(&relevance->variables);
  vec_free(&relevance->mentions);
}

static void list_mentions(Relevance *relevance, const Indices *facts) {
  relevance->mentions.count = 0;
  for (uint32_t i = 0; i < facts->count; i++) {
    variables_of(relevance, facts->items[i]);
    vec_each (variable, &relevance->variables)
      vec_push(&relevance->mentions, (Mention){*variable, i, false});
  }
}

static void tie(Relevance *relevance, Mention *mention) {
  mention->is_tied = true;
  vec_each (other, &relevance->mentions) {
    if (!other->is_tied && (other->fact == mention->fact || other->variable == mention->variable))
      tie(relevance, other);
  }
}

static void keep_tied(const Relevance *relevance, Indices *facts) {
  uint32_t last = MODEL_NONE;
  facts->count = 0;
  vec_each (mention, &relevance->mentions) {
    if (mention->is_tied && mention->fact != last)
      facts->items[facts->count++] = facts->items[last = mention->fact];
  }
}

/* A fact with a variable that nothing else mentions, such as a phi's copy of an unknown value, says
 * next to nothing about its other variables. */
static bool drop_a_loose_fact(Relevance *relevance, const Step *step, Indices *facts) {
  vec_each (mention, &relevance->mentions) {
    if (relevance_wants(relevance, step, mention->variable))
      continue;
    size_t count = 0;
    vec_each (other, &relevance->mentions)
      count += other->variable == mention->variable;
    if (count == 1) {
      uint32_t *loose = facts->items + mention->fact;
      memmove(loose, loose + 1, (--facts->count - mention->fact) * sizeof *loose);
      return true;
    }
  }
  return false;
}

void relevance_keep_for_step(Relevance *relevance, const Step *step, Indices *facts) {
  do
    list_mentions(relevance, facts);
  while (drop_a_loose_fact(relevance, step, facts));
  vec_each (mention, &relevance->mentions) {
    if (!mention->is_tied && relevance_wants(relevance, step, mention->variable))
      tie(relevance, mention);
  }
  keep_tied(relevance, facts);
}

void relevance_keep_for_term(Relevance *relevance, NodeId term, Indices *facts) {
  list_mentions(relevance, facts);
  const Indices *variables = variables_of(relevance, term);
  vec_each (mention, &relevance->mentions) {
    if (!mention->is_tied && indices_contain(variables, mention->variable))
      tie(relevance, mention);
  }
  keep_tied(relevance, facts);
}
