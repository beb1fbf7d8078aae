/* Recognises the program's own allocators, and tests of whether an allocation failed. */
#include "model/taint/flow.h"

/* Wrappers are short: a search that needs more values than this is not in one. */
enum { WRAPPER_VALUES = 32 };

static bool may_allocate(Flow *flow, LLVMValueRef call) {
  Values targets = {0};
  calls_targets(flow->model, call, &targets);
  bool found = false;
  vec_each (target, &targets)
    found = found || allocator_is(flow, *target);
  vec_free(&targets);
  return found;
}

static bool is_stored(LLVMValueRef pointer) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use))
    if (LLVMIsAStoreInst(LLVMGetUser(use)) && LLVMGetOperand(LLVMGetUser(use), 0) == pointer)
      return true;
  return false;
}

static bool returns_new_memory(Flow *flow, LLVMValueRef function) {
  Values values = {0};
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator))
      value_add_once(&values, LLVMGetOperand(terminator, 0));
  }
  bool is_new = true, allocates = false;
  for (size_t i = 0; is_new && i < values.count; i++) {
    LLVMValueRef value = values.items[i];
    if (LLVMIsAConstantPointerNull(value))
      continue;
    is_new = i < WRAPPER_VALUES && value_is_pointer(value) && LLVMIsAInstruction(value) &&
             !is_stored(value);
    if (is_new && LLVMIsAPHINode(value))
      for (unsigned j = 0; j < LLVMCountIncoming(value); j++)
        value_add_once(&values, LLVMGetIncomingValue(value, j));
    else
      allocates = is_new = is_new && value_is_call(value) && may_allocate(flow, value);
  }
  vec_free(&values);
  return is_new && allocates;
}

bool allocator_is(Flow *flow, LLVMValueRef function) {
  uint32_t number = sites_find_function(flow->model->sites, function);
  if (number == SITES_NONE)
    return effect_allocates(library_effect(function));
  Allocator *verdict = &flow->functions[number].allocator;
  if (*verdict == ALLOCATOR_UNDECIDED) {
    *verdict = ALLOCATOR_NO; /* while it is being decided, which ends any recursion */
    *verdict = returns_new_memory(flow, function) ? ALLOCATOR_YES : ALLOCATOR_NO;
  }
  return *verdict == ALLOCATOR_YES;
}

/* Whether two addresses are spelled alike, as the two `list->items` in the function below. */
static bool is_same_place(LLVMValueRef a, LLVMValueRef b) {
  if (a == b)
    return true;
  bool may_repeat = LLVMIsAGetElementPtrInst(a) || LLVMIsALoadInst(a) || LLVMIsACastInst(a);
  if (!may_repeat || value_opcode(a) != value_opcode(b) ||
      LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
    return false;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++)
    if (!is_same_place(LLVMGetOperand(a, i), LLVMGetOperand(b, i)))
      return false;
  return true;
}

/* Looks through memory in `list->items = malloc(size); if (!list->items)`. */
static LLVMValueRef stored_just_before(LLVMValueRef load) {
  for (LLVMValueRef earlier = load; (earlier = LLVMGetPreviousInstruction(earlier));)
    if (LLVMIsAStoreInst(earlier) &&
        is_same_place(LLVMGetOperand(earlier, 1), LLVMGetOperand(load, 0)))
      return LLVMGetOperand(earlier, 0);
  return load;
}

LLVMValueRef allocator_tested_call(const Site *site) {
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  if (!LLVMIsAICmpInst(condition))
    return NULL;
  bool null_first = LLVMIsAConstantPointerNull(LLVMGetOperand(condition, 0));
  if (!LLVMIsAConstantPointerNull(LLVMGetOperand(condition, !null_first)))
    return NULL;
  LLVMValueRef pointer = LLVMGetOperand(condition, null_first);
  if (LLVMIsALoadInst(pointer))
    pointer = stored_just_before(pointer);
  return value_is_call(pointer) ? pointer : NULL;
}
