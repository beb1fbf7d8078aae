/* Surveys the uses of globals, and reads their initialisers. */
#include "model/selectivity/storage.h"

#include "model/library.h"

typedef enum { GLOBAL_SHARED, GLOBAL_PRIVATE, GLOBAL_CONSTANT } GlobalKind;

static bool is_only_read(LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && !(value_opcode(user) == LLVMGetElementPtr && is_only_read(user)))
      return false;
  }
  return true;
}

static bool is_only_named(LLVMValueRef global) {
  for (LLVMUseRef use = LLVMGetFirstUse(global); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != global))
      return false;
  }
  return true;
}

static GlobalKind classify(LLVMValueRef global) {
  if (!LLVMGetInitializer(global))
    return GLOBAL_SHARED;
  if (LLVMIsGlobalConstant(global) || (value_is_local(global) && is_only_read(global)))
    return GLOBAL_CONSTANT;
  return value_is_local(global) && is_only_named(global) ? GLOBAL_PRIVATE : GLOBAL_SHARED;
}

void storage_survey(Model *model) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(model->module); global;
       global = LLVMGetNextGlobal(global))
    *map_at(&model->kind_of_global, map_pointer_key(global)) = classify(global);
  vec_each (number, &model->callees_first) {
    unsigned writes = 0;
    each_block (block, model->sites->functions.items[*number].value)
      each_instruction (instruction, block)
        writes |= storage_writes(model, instruction);
    model->functions[*number].spared_regions = REGION_ALL & ~writes;
  }
}

static GlobalKind kind_of(const Model *model, LLVMValueRef value) {
  return map_get(&model->kind_of_global, map_pointer_key(value));
}

unsigned storage_region(const Model *model, LLVMValueRef address) {
  return kind_of(model, address) == GLOBAL_PRIVATE ? REGION_PRIVATE : REGION_SHARED;
}

bool storage_is_constant(const Model *model, LLVMValueRef value) {
  return kind_of(model, value) == GLOBAL_CONSTANT;
}

/* As in `fputs("text", stderr)`: the call is given nothing of the program's to write to. */
static bool passes_only_constants(const Model *model, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    const char *source = LLVMIsALoadInst(argument) ? value_name(LLVMGetOperand(argument, 0)) : "";
    if (value_is_pointer(argument) && !storage_is_constant(model, argument) &&
        strcmp(source, "stdout") != 0 && strcmp(source, "stderr") != 0)
      return false;
  }
  return true;
}

static unsigned written_by_call(const Model *model, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!LLVMIsAFunction(callee))
    return REGION_ALL;
  uint32_t own = sites_find_function(model->sites, callee);
  if (own != SITES_NONE)
    return REGION_ALL & ~model->functions[own].spared_regions;
  if (library_only_reads(callee))
    return 0;
  EffectKind effect = library_effect(callee).kind;
  if (effect == EFFECT_NONE && passes_only_constants(model, call))
    return 0;
  return effect == EFFECT_COPY ? REGION_SHARED : REGION_ALL;
}

unsigned storage_writes(const Model *model, LLVMValueRef instruction) {
  switch (value_opcode(instruction)) {
  case LLVMStore:
    return storage_region(model, LLVMGetOperand(instruction, 1));
  case LLVMLoad: /* one that waits for another thread lets that thread's stores in */
    return load_is_plain(instruction) ? 0 : REGION_ALL;
  case LLVMCall:
  case LLVMInvoke:
    return written_by_call(model, instruction);
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMFence:
  case LLVMVAArg:
  case LLVMCallBr:
    return REGION_ALL;
  default:
    return 0;
  }
}

static bool read_byte(const Model *model, LLVMValueRef constant, uint64_t offset, uint8_t *byte) {
  while (constant && offset < LLVMStoreSizeOfType(model->layout, LLVMTypeOf(constant))) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_number = LLVMIsAConstantInt(constant) && LLVMGetIntTypeWidth(type) <= 64;
    if (is_number || LLVMIsNull(constant)) {
      *byte = is_number ? (uint8_t)(LLVMConstIntGetZExtValue(constant) >> 8 * offset) : 0;
      return true;
    }
    unsigned index;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      index = LLVMElementAtOffset(model->layout, type, offset);
      offset -= LLVMOffsetOfElement(model->layout, type, index);
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
      uint64_t stride = LLVMABISizeOfType(model->layout, LLVMGetElementType(type));
      index = (unsigned)(offset / stride);
      offset %= stride;
    } else {
      return false;
    }
    constant = LLVMGetAggregateElement(constant, index);
  }
  return false;
}

bool storage_read(const Model *model, LLVMValueRef constant, uint64_t offset, unsigned size,
                  uint64_t *value) {
  *value = 0;
  for (unsigned i = 0; i < size; i++) {
    uint8_t byte;
    if (!read_byte(model, constant, offset + i, &byte))
      return false;
    *value |= (uint64_t)byte << 8 * i;
  }
  return true;
}
