/* Small questions about LLVM's values, which every stage that reads bitcode asks. */
#pragma once

#include "base/text.h"
#include "sites/versions.h"

#include <llvm-c/Core.h>

typedef Vec(LLVMValueRef) Values;

static inline const char *value_name(LLVMValueRef value) {
  return LLVMGetValueName2(value, &(size_t){0});
}

static inline bool value_is_call(LLVMValueRef value) {
  return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

/* Whether only its own module can name a global. */
bool value_is_local(LLVMValueRef global);

/* Whether a function may be called through a pointer. */
bool value_has_address_taken(LLVMValueRef function);

unsigned value_attribute_kind(const char *name);
bool value_has_attribute(LLVMValueRef function, const char *name);

unsigned value_parameter_index(LLVMValueRef parameter);

void value_add_once(Values *values, LLVMValueRef value);
