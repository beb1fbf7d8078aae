/* The field that an address names without saying so.
 *
 * A struct that is built in a local variable and then copied, as in `*queue->tail++ = token`, ends
 * up as stores at plain offsets from a pointer. Other uses of that pointer still tell its type. */
#pragma once

#include "sites/value.h"

#include <llvm-c/Target.h>

typedef struct {
  LLVMTypeRef type; /* the innermost struct; NULL if no field is known */
  unsigned number;
} Field;

/* The field of type `wanted` that starts at the address. */
Field field_at(LLVMTargetDataRef layout, LLVMValueRef address, LLVMTypeRef wanted);
