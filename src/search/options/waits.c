#include "search/options/waits.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/tuning.h"

struct Waits {
  const Sites *sites;
  Map numbers;          /* of variables, from 1 */
  Vec(Indices) readers; /* the sites that test each */
};

/* The variable at an address; 0 if it has no name. */
static uint64_t key_of_address(LLVMValueRef address) {
  if (LLVMIsAGlobalVariable(address) || LLVMIsAAllocaInst(address) || LLVMIsAConstantExpr(address))
    return map_pointer_key(address);
  if (!LLVMIsAGetElementPtrInst(address))
    return 0;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  LLVMValueRef field = LLVMGetOperand(address, (unsigned)LLVMGetNumOperands(address) - 1);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsAConstantInt(field)
             ? hash_mix(map_pointer_key(type), LLVMConstIntGetZExtValue(field))
             : 0;
}

static void add_reader(Waits *waits, uint64_t variable, uint32_t site) {
  uint32_t *number = map_at(&waits->numbers, variable);
  if (!*number) {
    vec_push(&waits->readers, (Indices){0});
    *number = (uint32_t)waits->readers.count;
  }
  Indices *readers = &waits->readers.items[*number - 1];
  if (!readers->count || vec_last(readers) != site)
    vec_push(readers, site);
}

typedef struct {
  Vec(LLVMValueRef) values;
  Map seen;
} Slice;

static void add_value(Slice *slice, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) && map_add(&slice->seen, map_pointer_key(value)))
    vec_push(&slice->values, value);
}

static void add_actuals(Slice *slice, LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = value_parameter_index(parameter);
  for (LLVMUseRef use = LLVMGetFirstUse(function); use && slice->values.count < WAITS_SLICE_LIMIT;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (call && LLVMGetCalledValue(call) == function && index < LLVMGetNumArgOperands(call))
      add_value(slice, LLVMGetOperand(call, index));
  }
}

/* A local variable has become a phi, and is set where a constant or a result flows into that. */
static void add_merged(Waits *waits, Slice *slice, LLVMValueRef phi, uint32_t site) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (LLVMIsAPHINode(value) || LLVMIsAArgument(value))
      add_value(slice, value);
    else
      add_reader(waits, map_pointer_key(LLVMGetIncomingBlock(phi, i)), site);
  }
}

static void index_site(Waits *waits, Slice *slice, uint32_t site) {
  slice->values.count = 0;
  map_clear(&slice->seen);
  add_value(slice, LLVMGetOperand(waits->sites->sites.items[site].terminator, 0));
  for (size_t i = 0; i < MIN(slice->values.count, WAITS_SLICE_LIMIT); i++) {
    LLVMValueRef value = slice->values.items[i];
    if (LLVMIsALoadInst(value) && key_of_address(LLVMGetOperand(value, 0)))
      add_reader(waits, key_of_address(LLVMGetOperand(value, 0)), site);
    else if (LLVMIsAPHINode(value))
      add_merged(waits, slice, value, site);
    else if (LLVMIsAArgument(value))
      add_actuals(slice, value);
    else if (LLVMIsACmpInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value))
      for (int operand = 0; operand < LLVMGetNumOperands(value); operand++)
        add_value(slice, LLVMGetOperand(value, (unsigned)operand));
  }
}

Waits *waits_new(const Sites *sites) {
  Waits *waits = memory_new(1, sizeof *waits);
  Slice slice = {0};
  waits->sites = sites;
  for (uint32_t site = 0; site < sites->sites.count; site++)
    index_site(waits, &slice, site);
  vec_free(&slice.values);
  map_free(&slice.seen);
  return waits;
}

void waits_free(Waits *waits) {
  if (!waits)
    return;
  vec_each (readers, &waits->readers)
    vec_free(readers);
  vec_free(&waits->readers);
  map_free(&waits->numbers);
  free(waits);
}

static void add_readers_of(const Waits *waits, uint64_t variable, Indices *readers) {
  uint32_t number = map_get(&waits->numbers, variable);
  const Indices *found = number ? &waits->readers.items[number - 1] : NULL;
  if (found && found->count <= WAITS_READER_LIMIT)
    vec_append(readers, found->items, found->count);
}

/* The block that can only come after `block`, and only from there; or NULL. */
static LLVMBasicBlockRef sole_follower(LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  LLVMBasicBlockRef next =
      LLVMGetNumSuccessors(terminator) == 1 ? LLVMGetSuccessor(terminator, 0) : NULL;
  return next && !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))) ? next : NULL;
}

void waits_add_readers(const Waits *waits, uint32_t outcome, Indices *readers) {
  const Site *site = &waits->sites->sites.items[waits->sites->site_of_outcome.items[outcome]];
  LLVMBasicBlockRef block = LLVMGetSuccessor(site->terminator, outcome - site->first_outcome);
  for (; block; block = sole_follower(block)) {
    add_readers_of(waits, map_pointer_key(block), readers);
    each_instruction (instruction, block)
      if (LLVMIsAStoreInst(instruction))
        add_readers_of(waits, key_of_address(LLVMGetOperand(instruction, 1)), readers);
  }
}
