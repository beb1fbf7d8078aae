/* LLVM's constants and operators as expressions. A pointer is a number of 64 bits. */
#pragma once

#include "expr/pool.h"
#include "model/structure.h"

/* The width of a type's expressions; 0 if it has none. */
unsigned operator_width(LLVMTypeRef type);

/* The expression of a number or a null pointer, or NODE_NONE. */
NodeId operator_constant(Pool *pool, LLVMValueRef value);

/* Gives an operand's expression, or NODE_NONE. */
typedef NodeId OperandReader(void *context, LLVMValueRef operand);

/* The expression of an instruction or a constant expression; NODE_NONE if it is not a function of
 * its operands alone, or if one of those has no expression. */
NodeId operator_apply(Pool *pool, LLVMTargetDataRef layout, LLVMValueRef value, OperandReader *read,
                      void *context);

static inline NodeId operator_equals(Pool *pool, NodeId term, uint64_t constant) {
  return pool_compare(pool, NODE_UCMP, RELATION_EQUAL, term,
                      pool_constant(pool, pool_width(pool, term), constant));
}
