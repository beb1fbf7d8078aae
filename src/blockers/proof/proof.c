#include "blockers/proof/proof.h"

#include "base/hash.h"
#include "blockers/flow/want.h"
#include "blockers/proof/expressions.h"

/* Proofs that succeed are mostly of a few blocks. Wants beyond the limit are dropped, which is
 * safe. */
enum { VISIT_LIMIT = 1500, WANT_LIMIT = 20 };

/* "A run is about to execute `at`, with a `subject` that satisfies all `wants`." */
typedef struct {
  LLVMValueRef at;
  Expression subject;
  bool has_left_function;
  unsigned want_count;
  Want wants[WANT_LIMIT];
} Claim;

struct Refuter {
  const Dataflow *flow;
  Expressions *expressions;
  bool *is_refuted; /* by outcome */

  /* Of the proof at hand. */
  Vec(Claim) pending; /* all must be refuted */
  Map seen;
  Premises premises;
  Ways ways;
};

Refuter *refuter_new(const Dataflow *flow) {
  Refuter *refuter = memory_new(1, sizeof *refuter);
  refuter->flow = flow;
  refuter->expressions = expressions_new(flow);
  refuter->is_refuted = memory_new(flow->sites->site_of_outcome.count + 1, sizeof(bool));
  return refuter;
}

void refuter_free(Refuter *refuter) {
  expressions_free(refuter->expressions);
  free(refuter->is_refuted);
  vec_free(&refuter->pending);
  map_free(&refuter->seen);
  vec_free(&refuter->premises);
  vec_free(&refuter->ways);
  free(refuter);
}

static void add_premise(Refuter *refuter, LLVMValueRef instruction, uint32_t outcome) {
  vec_each (premise, &refuter->premises)
    if (premise->instruction == instruction)
      return;
  vec_push(&refuter->premises, (Premise){instruction, outcome});
}

typedef enum { CLAIM_OPEN, CLAIM_REFUTED, CLAIM_STANDS } Standing;

static Standing judge_constant(const Claim *claim, LLVMValueRef value, uint64_t number) {
  bool is_address = number && !LLVMIsAConstantInt(value);
  if (claim->has_left_function && (!is_address || LLVMIsAFunction(value)))
    return CLAIM_STANDS;
  for (unsigned i = 0; i < claim->want_count; i++)
    if (!want_accepts(claim->wants[i], number))
      return CLAIM_REFUTED;
  return CLAIM_STANDS;
}

/* The claim's subject turns out to be `value`, which the instruction `claim->at` hands on. */
static Standing become(Refuter *refuter, Claim *claim, LLVMValueRef value) {
  LLVMValueRef peeled = value;
  for (unsigned i = 0; i < claim->want_count; i++) {
    Demand demand = demand_peel((Demand){value, claim->wants[i]});
    claim->wants[i] = demand.want;
    peeled = demand.value;
  }
  uint64_t number;
  if (!want_read_constant(peeled, &number))
    return (claim->subject = expression_of(refuter->expressions, peeled, claim->at)) ? CLAIM_OPEN
                                                                                     : CLAIM_STANDS;
  Standing standing = judge_constant(claim, peeled, number);
  if (standing == CLAIM_REFUTED)
    add_premise(refuter, claim->at, SITES_NONE);
  return standing;
}

/* Adds what taking the outcome says of the subject, if anything. */
static Standing assume(Refuter *refuter, Claim *claim, uint32_t outcome) {
  const Site *site = dataflow_site_of(refuter->flow, outcome);
  Demand demand = demand_of_outcome(site, outcome - site->first_outcome);
  if (claim->want_count == WANT_LIMIT ||
      expression_of(refuter->expressions, demand.value, claim->at) != claim->subject)
    return CLAIM_OPEN;
  for (unsigned i = 0; i < claim->want_count; i++)
    if (want_hash(claim->wants[i]) == want_hash(demand.want))
      return CLAIM_OPEN;
  claim->wants[claim->want_count++] = demand.want;
  if (!wants_conflict(claim->wants, claim->want_count))
    return CLAIM_OPEN;
  add_premise(refuter, site->terminator, outcome);
  return CLAIM_REFUTED;
}

/* A claim that is already being refuted needs no second proof, which is induction over loops. */
static bool add_claim(Refuter *refuter, const Claim *claim, Standing standing) {
  uint64_t key =
      hash_mix(hash_mix(map_pointer_key(claim->at), claim->subject), claim->has_left_function);
  for (unsigned i = 0; i < claim->want_count; i++)
    key += want_hash(claim->wants[i]);
  if (standing == CLAIM_OPEN && map_add(&refuter->seen, key))
    vec_push(&refuter->pending, *claim);
  return standing != CLAIM_STANDS;
}

static bool follow_way(Refuter *refuter, Claim claim, LLVMBasicBlockRef block, Way way) {
  LLVMValueRef value = expression_value(refuter->expressions, claim.subject);
  if (way.outcome != SITES_NONE && refuter->is_refuted[way.outcome])
    return true;
  claim.at = LLVMGetBasicBlockTerminator(way.from);
  Standing standing = CLAIM_OPEN;
  if (value_is_call(claim.at)) /* it may throw, and walk_block would not look at it */
    return false;
  if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == block)
    standing = become(refuter, &claim, expression_incoming(value, way.from));
  else if (!(claim.subject =
                 expression_across(refuter->expressions, claim.subject, block, way.from)))
    return false;
  if (standing == CLAIM_OPEN && way.outcome != SITES_NONE)
    standing = assume(refuter, &claim, way.outcome);
  return add_claim(refuter, &claim, standing);
}

static bool follow_call(Refuter *refuter, Claim claim, LLVMValueRef call) {
  LLVMValueRef value = expression_value(refuter->expressions, claim.subject);
  claim.at = call;
  claim.has_left_function = true;
  if (LLVMIsAArgument(value) && value_parameter_index(value) < LLVMGetNumArgOperands(call))
    return add_claim(refuter, &claim,
                     become(refuter, &claim, LLVMGetOperand(call, value_parameter_index(value))));
  claim.subject = expression_in_caller(refuter->expressions, claim.subject, call);
  return claim.subject && add_claim(refuter, &claim, CLAIM_OPEN);
}

/* Moves the claim to the start of its block. */
static Standing walk_block(Refuter *refuter, Claim *claim) {
  Standing standing = CLAIM_OPEN;
  for (LLVMValueRef earlier; standing == CLAIM_OPEN &&
                             (earlier = LLVMGetPreviousInstruction(claim->at)) &&
                             !LLVMIsAPHINode(earlier);) {
    LLVMValueRef stored;
    claim->at = earlier;
    claim->subject = expression_before(refuter->expressions, claim->subject, earlier, &stored);
    standing = stored ? become(refuter, claim, stored) : claim->subject ? CLAIM_OPEN : CLAIM_STANDS;
  }
  return standing;
}

/* Puts claims about what came before in the place of this one. False if it may hold. */
static bool push_back(Refuter *refuter, Claim claim) {
  Standing standing = walk_block(refuter, &claim);
  if (standing != CLAIM_OPEN)
    return standing == CLAIM_REFUTED;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(claim.at);
  LLVMValueRef function = LLVMGetBasicBlockParent(block);
  bool ok = true;
  if (block == LLVMGetEntryBasicBlock(function)) {
    Values callers = dataflow_callers(refuter->flow, function);
    ok = dataflow_knows_callers(function);
    vec_each (call, &callers)
      ok = ok && follow_call(refuter, claim, *call);
    return ok;
  }
  dataflow_ways_in(refuter->flow, block, &refuter->ways);
  vec_each (way, &refuter->ways)
    ok = ok && follow_way(refuter, claim, block, *way);
  /* A computed goto leads here by an address, which is not among the ways. */
  return ok && refuter->ways.count;
}

bool refuter_rules_out(Refuter *refuter, uint32_t outcome, Premises *premises) {
  const Site *site = dataflow_site_of(refuter->flow, outcome);
  Demand demand = demand_of_outcome(site, outcome - site->first_outcome);
  Claim claim = {.at = site->terminator, .want_count = 1, .wants = {demand.want}};
  refuter->pending.count = refuter->premises.count = 0;
  map_clear(&refuter->seen);
  bool ok = add_claim(refuter, &claim, become(refuter, &claim, demand.value));
  while (ok && refuter->pending.count)
    ok = refuter->seen.count < VISIT_LIMIT && push_back(refuter, vec_pop(&refuter->pending));
  if (ok)
    vec_append(premises, refuter->premises.items, refuter->premises.count);
  return refuter->is_refuted[outcome] = ok;
}
