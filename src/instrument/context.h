/* Calling contexts. A caller leaves one in the thread-local __byway_context, and the callee reads
 * it on entry, so nothing needs undoing after a return or a longjmp. The low 32 bits hold hashes of
 * the last two call sites; deeper contexts make more novelty than a search can use. The high 32
 * bits, where wanted, hash the whole stack. */
#pragma once

#include "instrument/editor.h"

typedef struct {
  LLVMValueRef own;     /* the function's context */
  LLVMValueRef outward; /* plus a call site's constant, the callee's */
} Context;

/* Reads the context where the builder stands. `type` is i32, or i64 to have the whole stack. */
Context context_enter(Editor *editor, LLVMTypeRef type);

/* Sets the context for `call`, just before it. */
void context_pass(Editor *editor, Context context, LLVMValueRef call);

/* What a call of the program, as it is before instrumenting, leaves in the low 16 bits. */
uint16_t context_of_call(LLVMValueRef call);
