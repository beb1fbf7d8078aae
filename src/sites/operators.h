/* LLVM's operators as those of abi/node.h. The tracer and the model both go by this. */
#pragma once

#include "abi/node.h"
#include "base/memory.h"

#include <llvm-c/Core.h>

/* Of arithmetic, or of a conversion between numbers. NODE_CONSTANT for any other opcode. */
static inline NodeOp sites_operator(LLVMOpcode opcode) {
  static const uint8_t operators[] = {[LLVMAdd] = NODE_ADD,
                                      [LLVMSub] = NODE_SUB,
                                      [LLVMMul] = NODE_MUL,
                                      [LLVMUDiv] = NODE_UDIV,
                                      [LLVMSDiv] = NODE_SDIV,
                                      [LLVMURem] = NODE_UREM,
                                      [LLVMSRem] = NODE_SREM,
                                      [LLVMAnd] = NODE_AND,
                                      [LLVMOr] = NODE_OR,
                                      [LLVMXor] = NODE_XOR,
                                      [LLVMShl] = NODE_SHL,
                                      [LLVMLShr] = NODE_LSHR,
                                      [LLVMAShr] = NODE_ASHR,
                                      [LLVMFAdd] = NODE_FADD,
                                      [LLVMFSub] = NODE_FSUB,
                                      [LLVMFMul] = NODE_FMUL,
                                      [LLVMFDiv] = NODE_FDIV,
                                      [LLVMTrunc] = NODE_EXTRACT,
                                      [LLVMZExt] = NODE_ZEXT,
                                      [LLVMSExt] = NODE_SEXT,
                                      [LLVMSIToFP] = NODE_SIGNED_TO_FLOAT,
                                      [LLVMUIToFP] = NODE_UNSIGNED_TO_FLOAT,
                                      [LLVMFPToSI] = NODE_FLOAT_TO_INTEGER,
                                      [LLVMFPToUI] = NODE_FLOAT_TO_INTEGER,
                                      [LLVMFPTrunc] = NODE_FLOAT_RESIZE,
                                      [LLVMFPExt] = NODE_FLOAT_RESIZE};
  return opcode < COUNT_OF(operators) ? operators[opcode] : NODE_CONSTANT;
}

typedef struct {
  NodeOp op;
  unsigned relations; /* that make it true */
} SitesComparison;

/* Of an icmp or an fcmp. */
static inline SitesComparison sites_comparison(LLVMValueRef comparison) {
  enum { EQUAL = RELATION_EQUAL, GREATER = RELATION_GREATER, LESS = RELATION_LESS };
  static const uint8_t relations[] = {[LLVMIntEQ] = EQUAL,    [LLVMIntNE] = GREATER | LESS,
                                      [LLVMIntUGT] = GREATER, [LLVMIntUGE] = GREATER | EQUAL,
                                      [LLVMIntULT] = LESS,    [LLVMIntULE] = LESS | EQUAL,
                                      [LLVMIntSGT] = GREATER, [LLVMIntSGE] = GREATER | EQUAL,
                                      [LLVMIntSLT] = LESS,    [LLVMIntSLE] = LESS | EQUAL};
  if (LLVMIsAFCmpInst(comparison)) /* LLVM numbers these by the same four bits */
    return (SitesComparison){NODE_FCMP, LLVMGetFCmpPredicate(comparison)};
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  return (SitesComparison){predicate >= LLVMIntSGT ? NODE_SCMP : NODE_UCMP, relations[predicate]};
}
