/* Gives each side of each input-dependent site its share of the condition's domain. */
#include "expr/cone.h"
#include "model/selectivity/compare_detection.h"
#include "model/selectivity/domains.h"
#include "solver/prove.h"

typedef struct {
  Model *model;
  Counter *counter;
  Prover *prover;
  Domains domains;
  Terms terms;
  Indices variables; /* of the site at hand */
} Scales;

typedef struct {
  uint32_t outcome;
  double log2_share;
  bool is_unusual, is_doubtful;
  double
      log2_widened; /* of an unusual side: its share among all that could be held, if that counts */
} Side;

typedef Vec(Side) Sides;

static bool is_possible(Scales *scales, NodeId condition) {
  Formula formula = pool_formula(&scales->terms.pool);
  return prover_check(scales->prover, &formula, &condition, 1) != SATISFIABLE_NO;
}

/* An unusual side gets one value, or less if it takes a wide constant. The largest side pays. */
static void give_each_a_value(Sides *sides, double log2_total) {
  Side *largest = sides->items;
  double given = 0, excess = 0;
  vec_each (side, sides) {
    largest = side->log2_share > largest->log2_share ? side : largest;
    given += side->is_unusual ? exp2(MIN(side->log2_widened, -log2_total)) : 0;
  }
  if (!largest || !given)
    return;
  if (exp2(largest->log2_share) > given + exp2(-log2_total) / 2)
    largest->log2_share += log1p(-given / exp2(largest->log2_share)) / M_LN2;
  else
    excess = log2(1 + given); /* it has none to spare, so the domain grows */
  vec_each (side, sides) {
    if (side->is_unusual)
      side->log2_share = MIN(side->log2_widened, -log2_total);
    side->log2_share -= excess;
  }
}

/* The bytes that the widest constant of a term needs, with or without a sign. */
static unsigned bytes_of_constants(const Pool *pool, NodeId term) {
  Node node = pool_node(pool, term);
  if (node.op == NODE_CONSTANT) {
    int64_t number = node_signed(node.value, node.width);
    return (unsigned)(71 - __builtin_clzll((uint64_t)(number < 0 ? ~number : number) | 1)) / 8;
  }
  return node_arity(node.op) == 0 ? 1
         : node_arity(node.op) == 1
             ? bytes_of_constants(pool, node.a)
             : MAX(bytes_of_constants(pool, node.a), bytes_of_constants(pool, node.b));
}

static const Share *count(Scales *scales, NodeId condition) {
  Formula formula = pool_formula(&scales->terms.pool);
  return counter_count(scales->counter, &formula, condition, scales->domains.domains.items,
                       scales->domains.domains.count);
}

static void weigh_unusual(Scales *scales, Side *side) {
  NodeId condition = terms_side(&scales->terms, side->outcome);
  unsigned bits = 8 * bytes_of_constants(&scales->terms.pool, condition);
  domains_find(&scales->domains, &scales->terms, &scales->variables);
  if (!domains_widen(&scales->domains, &scales->terms, bits))
    return;
  double log2_share = count(scales, condition)->log2_true;
  side->is_doubtful = isinf(log2_share);
  side->log2_widened = bits > 8 && !side->is_doubtful ? log2_share : 0;
}

/* The result is whether the shares are exact. */
static bool count_sides(Scales *scales, Sides *sides) {
  domains_find(&scales->domains, &scales->terms, &scales->variables);
  bool is_exact = true;
  double log2_total = 0;
  vec_each (side, sides) {
    NodeId condition = terms_side(&scales->terms, side->outcome);
    const Share *share = count(scales, condition);
    long exponent;
    double mantissa = mpz_get_d_2exp(&exponent, share->total);
    log2_total = MAX(log2_total, log2(mantissa) + (double)exponent);
    is_exact &= !share->is_estimate;
    side->log2_share = share->log2_true;
    side->is_unusual = isinf(share->log2_true) && is_possible(scales, condition);
  }
  vec_each (side, sides) {
    if (side->is_unusual)
      weigh_unusual(scales, side);
  }
  give_each_a_value(sides, log2_total);
  vec_each (variable, &scales->variables)
    is_exact &= !terms_variable(&scales->terms, *variable)->is_rough;
  return is_exact;
}

static bool holds_with(Scales *scales, NodeId condition, uint64_t result) {
  Cone cone = {0};
  Formula formula = pool_formula(&scales->terms.pool);
  cone_attach(&cone, &formula);
  NodeId root = cone_add(&cone, condition, SIZE_MAX);
  cone_set(&cone, cone.variables.items[0], result);
  bool holds = cone_value(&cone, root);
  cone_free(&cone);
  return holds;
}

/* Texts that differ from the string are lower or higher in equal parts. */
static bool weigh_texts(Scales *scales, NodeId condition, DetectedCompare compare,
                        double *log2_shares) {
  bool if_equal = holds_with(scales, condition, compare.if_equal);
  int alike = (holds_with(scales, condition, compare.if_lower) == if_equal) +
              (holds_with(scales, condition, compare.if_higher) == if_equal);
  double log2_equal = -8.0 * compare.length, equal = exp2(log2_equal);
  log2_shares[!if_equal] = alike ? log1p(equal) / M_LN2 - 1 : log2_equal;
  log2_shares[if_equal] = log1p(-equal) / M_LN2 - alike;
  return alike < 2;
}

void selectivity_add_comparison(Model *model, Comparison comparison) {
  vec_push(&model->comparisons, comparison);
  *map_at(&model->comparison_of_site, comparison.site) = (uint32_t)model->comparisons.count;
}

/* The program's own compare functions count only where the result is tested at once: only there is
 * it plain from a path whether it went through the callee. */
static void weigh_comparison(Scales *scales, const Step *step, NodeId condition) {
  Model *model = scales->model;
  LLVMValueRef call = terms_variable(&scales->terms, scales->variables.items[0])->origin;
  if (!call || !LLVMIsACallInst(call))
    return;
  uint32_t own = map_get(&model->call_of_instruction, map_pointer_key(call));
  DetectedCompare compare;
  double log2_shares[2];
  if ((own && model_step(model, model->calls.items[own - 1].step + 1) != step) ||
      !compare_detect(model, call, &compare) ||
      !weigh_texts(scales, condition, compare, log2_shares))
    return;
  ModelOutcome *outcomes = &model->outcomes[model->sites->sites.items[step->index].first_outcome];
  if (own)
    selectivity_add_comparison(
        model, (Comparison){step->index,
                            own - 1,
                            {outcomes[0].log2_probability, outcomes[1].log2_probability}});
  for (int side = 0; side < 2; side++) {
    outcomes[side].log2_probability = log2_shares[side];
    outcomes[side].is_derived = outcomes[side].is_unusual = outcomes[side].is_doubtful = false;
  }
}

static bool multiplies(const Pool *pool, NodeId term) {
  Node node = pool_node(pool, term);
  unsigned arity = node_arity(node.op);
  return node.op == NODE_MUL || node.op == NODE_SDIV || node.op == NODE_UDIV ||
         (arity > 0 && multiplies(pool, node.a)) || (arity == 2 && multiplies(pool, node.b));
}

static bool is_derived(Scales *scales) {
  vec_each (variable, &scales->variables) {
    LLVMValueRef value = terms_variable(&scales->terms, *variable)->origin;
    HoldingKind kind = value ? holding_of(&scales->domains.holdings, value)->kind : HOLDS_BYTE;
    if (kind == HOLDS_BYTE || kind == HOLDS_WORD)
      return false;
  }
  return true;
}

static void weigh_site(Scales *scales, const Step *step) {
  Model *model = scales->model;
  const Site *site = &model->sites->sites.items[step->index];
  Sides sides = {0};
  each_edge (edge, model, step)
    vec_push(&sides, (Side){.outcome = edge->outcome, .log2_share = -log2(step->edge_count)});
  NodeId condition = terms_value(&scales->terms, LLVMGetOperand(site->terminator, 0));
  /* Every sum has such labels, and each would use up the counter's whole budget. */
  if (condition && site->is_label && multiplies(&scales->terms.pool, condition))
    condition = NODE_NONE;
  scales->variables.count = 0;
  if (condition)
    terms_variables(&scales->terms, condition, &scales->variables);
  bool is_exact = condition && count_sides(scales, &sides);
  vec_each (side, &sides) {
    model->outcomes[side->outcome].log2_probability = side->log2_share;
    model->outcomes[side->outcome].is_derived = is_derived(scales);
    model->outcomes[side->outcome].is_unusual = side->is_unusual;
    model->outcomes[side->outcome].is_doubtful = side->is_doubtful;
  }
  for (uint32_t i = site->first_outcome; i < site->first_outcome + site->outcome_count; i++) {
    model->outcomes[i].log2_probability = model->outcomes[model->outcomes[i].side].log2_probability;
    model->outcomes[i].is_estimate = !is_exact;
  }
  if (!site->is_switch && sides.count == 2 && scales->variables.count == 1)
    weigh_comparison(scales, step, condition);
  vec_free(&sides);
}

void selectivity_weigh(Model *model, const ModelOptions *options) {
  OriginIndex origins = origins_index(model);
  Scales scales = {.model = model,
                   .counter = counter_new(),
                   .prover = prover_new(),
                   .domains = {.holdings.index = &origins, .cap = options->domain_bits}};
  if (options->is_rough)
    counter_hurry(scales.counter);
  for (uint32_t function = 0; function < model->sites->functions.count; function++) {
    scales.terms = terms_of_function(model, function, TERMS_TO_COUNT);
    vec_each (number, &model->functions[function].order) {
      if (step_is_dependent(model, model_step(model, *number)))
        weigh_site(&scales, model_step(model, *number));
    }
    terms_free(&scales.terms);
  }
  counter_free(scales.counter);
  prover_free(scales.prover);
  domains_free(&scales.domains);
  origins_free(&origins);
  vec_free(&scales.variables);
}

double model_log2_probability(const Model *model, uint32_t outcome, uint32_t entered) {
  uint32_t site = model->sites->site_of_outcome.items[outcome];
  uint32_t position = entered == MODEL_NONE ? 0 : map_get(&model->comparison_of_site, site);
  if (!position || model->comparisons.items[position - 1].call != entered)
    return model->outcomes[outcome].log2_probability;
  uint32_t first = model->sites->sites.items[site].first_outcome;
  return model->comparisons.items[position - 1].log2_entered[outcome - first];
}
