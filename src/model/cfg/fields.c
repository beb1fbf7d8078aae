#include "model/cfg/fields.h"

static bool is_struct(LLVMTypeRef type) {
  return type && LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

/* What an element's address points to. */
static LLVMTypeRef element_type(LLVMValueRef address) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(address); i++)
    type = is_struct(type) ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(
                                                                LLVMGetOperand(address, i)))
                           : LLVMGetElementType(type);
  return type;
}

static LLVMTypeRef pointee_type(LLVMValueRef pointer) {
  if (LLVMIsAAllocaInst(pointer))
    return LLVMGetAllocatedType(pointer);
  if (LLVMIsAGetElementPtrInst(pointer))
    return element_type(pointer);
  for (LLVMUseRef use = LLVMIsAConstant(pointer) ? NULL : LLVMGetFirstUse(pointer); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) && is_struct(LLVMGetGEPSourceElementType(user)))
      return LLVMGetGEPSourceElementType(user);
  }
  return NULL;
}

static bool is_plain_offset(LLVMTargetDataRef layout, LLVMValueRef address) {
  return LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
         LLVMIsAConstantInt(LLVMGetOperand(address, 1)) &&
         LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(address)) == 1;
}

Field field_at(LLVMTargetDataRef layout, LLVMValueRef address, LLVMTypeRef wanted) {
  uint64_t offset = 0;
  for (; is_plain_offset(layout, address); address = LLVMGetOperand(address, 0))
    offset += (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1));
  Field field = {0};
  LLVMTypeRef type = pointee_type(address);
  while (is_struct(type) && offset < LLVMABISizeOfType(layout, type)) {
    field = (Field){type, LLVMElementAtOffset(layout, type, offset)};
    offset -= LLVMOffsetOfElement(layout, type, field.number);
    type = LLVMStructGetTypeAtIndex(type, field.number);
  }
  return type == wanted && !offset ? field : (Field){0};
}
