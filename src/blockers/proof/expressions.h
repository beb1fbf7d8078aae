/* Expressions over a program's values and its memory, as they stand at one point of the code. Equal
 * ones have equal numbers, so that two readings of `in->text[in->offset]` are seen to be one. */
#pragma once

#include "blockers/proof/writes.h"

typedef uint32_t Expression; /* 0 is none */

typedef struct Expressions Expressions;

Expressions *expressions_new(const Dataflow *flow);
void expressions_free(Expressions *expressions);

/* A value as it stands just before the instruction `at`. */
Expression expression_of(Expressions *expressions, LLVMValueRef value, LLVMValueRef at);

/* The same expression, in terms of what stands just before an instruction; 0 if that may have
 * changed it in an unknown way. If the whole of it is what the instruction stored, `stored` gets
 * that value, and is otherwise set to NULL. */
Expression expression_before(Expressions *expressions, Expression expression,
                             LLVMValueRef instruction, LLVMValueRef *stored);

/* Likewise across the start of a block, into the end of `from`. */
Expression expression_across(Expressions *expressions, Expression expression,
                             LLVMBasicBlockRef block, LLVMBasicBlockRef from);

/* Likewise across the start of a function, into the place of a call. */
Expression expression_in_caller(Expressions *expressions, Expression expression, LLVMValueRef call);

/* The value that the whole expression is, or NULL if it reads memory or is computed. */
LLVMValueRef expression_value(const Expressions *expressions, Expression expression);

/* What a phi gets by way of a block. */
LLVMValueRef expression_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
