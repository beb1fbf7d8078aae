/* All that differs among the versions of LLVM that byway builds on. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stdbool.h>

/* The pass instcombine, for a pipeline. From 18 on it aborts unless one round leaves nothing to do.
 */
#if LLVM_VERSION_MAJOR >= 18
#define PASS_INSTCOMBINE "instcombine<no-verify-fixpoint>"
#else
#define PASS_INSTCOMBINE "instcombine"
#endif

/* The constant for which a switch goes to `successor`, from 1: successor 0 is the default. From 22
 * on these are not among the switch's operands. */
static inline LLVMValueRef value_of_case(LLVMValueRef terminator, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(terminator, successor);
#else
  return LLVMGetOperand(terminator, 2 * successor);
#endif
}

/* Whether nothing may come between `instruction`, which may be NULL, and the return. */
static inline bool value_must_be_last(LLVMValueRef instruction) {
  if (!instruction || !LLVMIsACallInst(instruction))
    return false;
#if LLVM_VERSION_MAJOR >= 18
  return LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail;
#else
  /* Before optimisation, the only other tail calls are those of C++'s thunks. */
  return LLVMIsTailCall(instruction) && LLVMIsAReturnInst(LLVMGetNextInstruction(instruction));
#endif
}
