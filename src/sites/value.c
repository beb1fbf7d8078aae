#include "sites/value.h"

bool value_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool value_has_address_taken(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsABlockAddress(user))
      continue;
    if (!value_is_call(user) ||
        use != LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1))
      return true;
  }
  return false;
}

unsigned value_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool value_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     value_attribute_kind(name));
}

unsigned value_parameter_index(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  return index;
}

void value_add_once(Values *values, LLVMValueRef value) {
  vec_each (known, values)
    if (*known == value)
      return;
  vec_push(values, value);
}
