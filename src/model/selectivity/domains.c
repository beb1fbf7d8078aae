/* Follows a variable back through phis, parameters, results and private globals, to the constants
 * and the narrower numbers that it is made from. */
#include "model/selectivity/domains.h"

#include "model/library.h"
#include "model/selectivity/storage.h"

/* A value with more origins than this nearly always has one of full width. */
enum { ORIGIN_LIMIT = 600 };

typedef struct {
  const Model *model;
  LLVMTypeRef type;
  Values pending;
  Map seen;
  Vec(uint64_t) constants;
  unsigned bits; /* of the widest origin that is no constant */
  bool is_signed;
} Origins;

static void widen(Origins *origins, unsigned bits, bool is_signed) {
  if (bits > origins->bits) {
    origins->bits = bits;
    origins->is_signed = is_signed;
  }
}

static bool add_origin(Origins *origins, LLVMValueRef value) {
  if (map_add(&origins->seen, map_pointer_key(value)))
    vec_push(&origins->pending, value);
  return LLVMTypeOf(value) == origins->type;
}

static bool add_results(Origins *origins, LLVMValueRef function) {
  if (LLVMIsDeclaration(function)) {
    widen(origins, 8, false);
    return library_effect(function).kind == EFFECT_GET_BYTE;
  }
  if (!map_add(&origins->seen, map_pointer_key(function)))
    return true;
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator) &&
        (!LLVMGetNumOperands(terminator) || !add_origin(origins, LLVMGetOperand(terminator, 0))))
      return false;
  }
  return true;
}

static bool add_callees(Origins *origins, LLVMValueRef call) {
  Values targets = {0};
  calls_targets(origins->model, call, &targets);
  bool is_known = targets.count > 0;
  vec_each (target, &targets)
    is_known = is_known && add_results(origins, *target);
  vec_free(&targets);
  return is_known;
}

static bool add_arguments(Origins *origins, LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = value_parameter_index(parameter);
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!value_is_call(call) || LLVMGetCalledValue(call) != function ||
        index >= LLVMGetNumArgOperands(call) || !add_origin(origins, LLVMGetOperand(call, index)))
      return false;
  }
  return LLVMGetFirstUse(function) != NULL;
}

static bool add_stored(Origins *origins, LLVMValueRef global) {
  if (storage_region(origins->model, global) != REGION_PRIVATE)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(global); use; use = LLVMGetNextUse(use))
    if (LLVMIsAStoreInst(LLVMGetUser(use)) &&
        !add_origin(origins, LLVMGetOperand(LLVMGetUser(use), 0)))
      return false;
  return add_origin(origins, LLVMGetInitializer(global));
}

static void add_extended(Origins *origins, LLVMValueRef extension) {
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(extension, 0)));
  bool is_signed = LLVMIsASExtInst(extension) != NULL;
  if (bits > 1) {
    widen(origins, bits, is_signed);
    return;
  }
  vec_push(&origins->constants, 0);
  vec_push(&origins->constants, is_signed ? node_mask(LLVMGetIntTypeWidth(origins->type)) : 1);
}

/* False if the value can hold anything. */
static bool follow(Origins *origins, LLVMValueRef value) {
  if (LLVMIsAConstantInt(value))
    vec_push(&origins->constants, LLVMConstIntGetZExtValue(value));
  else if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
    add_extended(origins, value);
  else if (LLVMIsAPHINode(value))
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
      add_origin(origins, LLVMGetIncomingValue(value, i));
  else if (LLVMIsAFreezeInst(value))
    add_origin(origins, LLVMGetOperand(value, 0));
  else if (LLVMIsAArgument(value))
    return add_arguments(origins, value);
  else if (LLVMIsALoadInst(value))
    return add_stored(origins, LLVMGetOperand(value, 0));
  else
    return LLVMIsUndef(value) || (value_is_call(value) && add_callees(origins, value));
  return true;
}

/* Constants beside a narrower number, such as EOF beside a byte, are left out. */
static Domain domain_of_value(Domains *domains, LLVMValueRef value) {
  Origins origins = {.model = domains->model, .type = LLVMTypeOf(value)};
  bool is_known = LLVMGetTypeKind(origins.type) == LLVMIntegerTypeKind;
  add_origin(&origins, value);
  while (is_known && origins.pending.count)
    is_known = origins.seen.count < ORIGIN_LIMIT && follow(&origins, vec_pop(&origins.pending));
  vec_free(&origins.pending);
  map_free(&origins.seen);
  vec_push(&domains->lists, origins.constants.items);
  if (!is_known)
    return (Domain){0};
  if (origins.bits)
    return (Domain){.bits = origins.bits, .is_signed = origins.is_signed};
  return (Domain){.values = origins.constants.items,
                  .value_count = (uint32_t)origins.constants.count};
}

static Domain domain_below(Domains *domains, uint32_t limit) {
  uint64_t *values = memory_new(limit, sizeof *values);
  for (uint32_t i = 0; i < limit; i++)
    values[i] = i;
  vec_push(&domains->lists, values);
  return (Domain){.values = values, .value_count = limit};
}

static void clear(Domains *domains) {
  vec_each (list, &domains->lists)
    free(*list);
  domains->lists.count = domains->domains.count = 0;
}

void domains_find(Domains *domains, const Terms *terms, const Indices *variables) {
  clear(domains);
  vec_each (node, variables) {
    const Variable *variable = terms_variable(terms, *node);
    Domain domain = variable->origin ? domain_of_value(domains, variable->origin)
                                     : domain_below(domains, variable->limit);
    unsigned bits = domain.bits ? domain.bits : pool_width(&terms->pool, *node);
    if (domains->cap && domains->cap < bits && !domain.value_count &&
        LLVMGetTypeKind(LLVMTypeOf(variable->origin)) == LLVMIntegerTypeKind)
      domain.bits = domains->cap;
    domain.variable = *node;
    if (domain.bits || domain.value_count)
      vec_push(&domains->domains, domain);
  }
}

void domains_free(Domains *domains) {
  clear(domains);
  vec_free(&domains->lists);
  vec_free(&domains->domains);
}
