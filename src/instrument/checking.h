/* What the parts of the checking instrumentation share; abi/check.h has the idea.
 *
 * It runs on a function after the tracing instrumentation, if there is any, and uses its shadows.
 */
#pragma once

#include "instrument/tracing.h"

typedef struct {
  Tracing *tracing; /* has no shadows unless it `traces` */
  bool traces;
  uint32_t function;    /* its number in Sites */
  uint32_t line, place; /* of the instruction at hand */
} Checking;

/* `instructions` are the program's own, in the same order for every variant. */
void checking_visit_function(Checking *checking, const Values *instructions);

/* The constant that names the instruction at hand as an operation of that kind. */
LLVMValueRef checking_operation(const Checking *checking, CheckKind kind);

/* With the builder in place: checks an access of `size` bytes, a number of any width. */
void checking_access(Checking *checking, CheckKind kind, LLVMValueRef address, Operand size);

/* check_calls.c: checks what a call of libc or of an intrinsic does to memory. Returns whether
 * the shadows of its pointers were used. */
bool checking_visit_call(Checking *checking, LLVMValueRef call);

/* check_objects.c. These pad variables, and tell the runtime of them. */
void checking_list_locals(Checking *checking, const Values *instructions);
void checking_list_globals(Editor *editor);
