/* Translates a function's instructions in order, keeping track of what memory may have changed. */
#include "model/selectivity/terms.h"

#include "base/hash.h"
#include "model/selectivity/storage.h"

/* In nodes. A word put together from eight bytes has about 50; a hash has no end. */
enum { TERM_SIZE_LIMIT = 96 };

/* For each region, the last instruction or join that may have changed it. */
typedef struct {
  const void *private, *shared;
} Version;

NodeId terms_keyed(Terms *terms, uint64_t key, unsigned width, Variable variable) {
  NodeId *term = map_at(&terms->term_of_key, hash_mix(key, width));
  if (!*term) {
    *term = pool_variable(&terms->pool, width, (uint32_t)terms->variables.count);
    vec_push(&terms->variables, variable);
  }
  return *term;
}

static NodeId read_operand(void *terms, LLVMValueRef operand) {
  return terms_value(terms, operand);
}

static bool is_pointer_test(LLVMValueRef value) {
  return LLVMIsAICmpInst(value) && value_is_pointer(LLVMGetOperand(value, 0));
}

static NodeId spell_out(Terms *terms, LLVMValueRef value) {
  if (terms->purpose == TERMS_TO_COUNT && (is_pointer_test(value) || LLVMIsAPtrToIntInst(value)))
    return NODE_NONE;
  NodeId term = operator_apply(&terms->pool, terms->model->layout, value, read_operand, terms);
  return term ? term : lookups_term(terms, value);
}

static NodeId translate(Terms *terms, LLVMValueRef value, Version version) {
  unsigned width = operator_width(LLVMTypeOf(value));
  if (!width)
    return NODE_NONE;
  NodeId term = spell_out(terms, value);
  if (term && pool_node(&terms->pool, term).size <= TERM_SIZE_LIMIT)
    return term;
  uint64_t key = map_pointer_key(value);
  if (LLVMIsALoadInst(value) && load_is_plain(value)) {
    LLVMValueRef place = LLVMGetOperand(value, 0);
    bool is_private = storage_region(terms->model, place) == REGION_PRIVATE;
    NodeId address = terms_value(terms, place);
    if (address)
      key = hash_mix(map_pointer_key(is_private ? version.private : version.shared), address);
  }
  return terms_keyed(terms, key, width, (Variable){value, .is_rough = term != NODE_NONE});
}

NodeId terms_value(Terms *terms, LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    return map_get(&terms->term_of_value, map_pointer_key(value));
  if (LLVMIsUndef(value))
    return NODE_NONE;
  NodeId constant = operator_constant(&terms->pool, value);
  return constant ? constant : translate(terms, value, (Version){0});
}

static void translate_step(Terms *terms, const Step *step, Version *version) {
  each_step_instruction (instruction, step) {
    NodeId term = translate(terms, instruction, *version);
    if (term)
      *map_at(&terms->term_of_value, map_pointer_key(instruction)) = term;
    unsigned writes = storage_writes(terms->model, instruction);
    version->private = writes & REGION_PRIVATE ? instruction : version->private;
    version->shared = writes & REGION_SHARED ? instruction : version->shared;
  }
}

static void merge_version(const void **known, const void *arriving, const Step *join) {
  *known = !*known || *known == arriving ? arriving : join;
}

Terms terms_of_function(const Model *model, uint32_t function, TermsPurpose purpose) {
  Terms terms = {.model = model, .purpose = purpose};
  const Indices *order = &model->functions[function].order;
  Version *versions = memory_new(order->count, sizeof *versions); /* on entering, by rank */
  vec_each (number, order) {
    const Step *step = model_step(model, *number);
    if (step->kind == STEP_LEAVE)
      continue;
    bool is_header = step_is_header(model, *number);
    Version version = is_header || step->rank == 0 ? (Version){step, step} : versions[step->rank];
    translate_step(&terms, step, &version);
    each_edge (edge, model, step) {
      const Step *next = model_step(model, edge->target);
      merge_version(&versions[next->rank].private, version.private, next);
      merge_version(&versions[next->rank].shared, version.shared, next);
    }
  }
  free(versions);
  return terms;
}

void terms_free(Terms *terms) {
  pool_free(&terms->pool);
  vec_free(&terms->variables);
  map_free(&terms->term_of_value);
  map_free(&terms->term_of_key);
}

/* A case's side is its values. The default's is all but the values of the other sides. */
static NodeId side_of_switch(Terms *terms, const Site *site, NodeId value, uint32_t side) {
  Pool *pool = &terms->pool;
  const ModelOutcome *outcomes = terms->model->outcomes + site->first_outcome;
  bool is_default = side == site->first_outcome;
  NodeId listed = pool_constant(pool, 1, 0);
  for (uint32_t i = 1; i < site->outcome_count; i++)
    if ((outcomes[i].side == side) != is_default)
      listed = pool_binary(pool, NODE_OR, listed, operator_equals(pool, value, site->cases[i - 1]));
  return is_default ? pool_not(pool, listed) : listed;
}

NodeId terms_side(Terms *terms, uint32_t outcome) {
  const Site *site = model_site_of(terms->model, outcome);
  NodeId value = terms_value(terms, LLVMGetOperand(site->terminator, 0));
  if (!value)
    return NODE_NONE;
  if (site->is_switch)
    return side_of_switch(terms, site, value, outcome);
  if (terms->model->outcomes[site->first_outcome + 1].side == site->first_outcome)
    return pool_constant(&terms->pool, 1, 1);
  return outcome == site->first_outcome ? value : pool_not(&terms->pool, value);
}

void terms_variables(const Terms *terms, NodeId term, Indices *variables) {
  Node node = pool_node(&terms->pool, term);
  for (; node_arity(node.op); node = pool_node(&terms->pool, term = node.a))
    if (node_arity(node.op) == 2)
      terms_variables(terms, node.b, variables);
  if (node.op == NODE_FREE && !indices_contain(variables, term))
    vec_push(variables, term);
}
