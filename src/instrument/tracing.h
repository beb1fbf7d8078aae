/* What the parts of the tracing instrumentation share.
 *
 * Each value of the program gets a shadow: an i32 that holds a NodeId at run time. A value that
 * cannot depend on the input has none, and costs nothing. Pointers have one only from an indexing
 * to its uses in the same function: beyond that, every step of a parser's cursor would be traced.
 * The exception is a bound, which trace_bounds.c describes. */
#pragma once

#include "abi/trace.h"
#include "base/map.h"
#include "instrument/context.h"

/* The shadows of a value's parts (see PART_LIMIT); NULL for a part that has none. */
typedef struct {
  LLVMValueRef parts[PART_LIMIT];
} Shadow;

enum { PART_BOUND = 1 }; /* of a pointer */

typedef struct {
  Editor editor;
  Context context; /* of the function at hand */
  Map numbers;     /* from a value to its index in `shadows`, counting from 1 */
  Vec(Shadow) shadows;
  uint32_t position_count;
} Tracing;

/* trace_shadows.c */
Shadow tracing_shadow(const Tracing *tracing, LLVMValueRef value);
void tracing_set(Tracing *tracing, LLVMValueRef value, Shadow shadow);

static inline LLVMValueRef tracing_scalar(const Tracing *tracing, LLVMValueRef value) {
  return tracing_shadow(tracing, value).parts[0];
}

static inline void tracing_set_scalar(Tracing *tracing, LLVMValueRef value, LLVMValueRef shadow) {
  tracing_set(tracing, value, (Shadow){{shadow}});
}

static inline LLVMValueRef tracing_or_none(const Tracing *tracing, LLVMValueRef shadow) {
  return shadow ? shadow : editor_i32(&tracing->editor, NODE_NONE);
}

/* The width of the node for a scalar of this type; 0 for any other type. A long double is traced as
 * a double. */
unsigned tracing_width(LLVMTypeRef type);

/* Whether it is an integer of 65 to 128 bits, and whether a vector whose lanes are followed. A
 * vector's first part is no node, but the address of a copy that has shadows. */
bool tracing_is_wide(LLVMTypeRef type);
bool tracing_is_vector(LLVMTypeRef type);

/* The type of a part that travels through phis, calls and memory; NULL if there is no such part. */
LLVMTypeRef tracing_part_type(const Tracing *tracing, LLVMTypeRef type, unsigned part);

/* A scalar's bits as an i64, and those of one half of a wide integer. */
LLVMValueRef tracing_bits(Tracing *tracing, LLVMValueRef value);
LLVMValueRef tracing_half(Tracing *tracing, LLVMValueRef value, unsigned part);

/* An operand of the runtime's operators. */
typedef struct {
  LLVMValueRef shadow, value; /* the value in its own type */
} Operand;

static inline Operand tracing_operand(const Tracing *tracing, LLVMValueRef instruction,
                                      unsigned index) {
  LLVMValueRef value = LLVMGetOperand(instruction, index);
  return (Operand){tracing_scalar(tracing, value), value};
}

/* trace_bounds.c. An operand that is used as a number, which for a pointer may be its bound. */
Operand tracing_number(const Tracing *tracing, LLVMValueRef instruction, unsigned index);
/* Whether the program may come to compare or subtract this pointer. */
bool tracing_may_limit(LLVMValueRef pointer);
/* With the builder after an indexing whose shadow is `place`: the bound that it makes. */
LLVMValueRef tracing_make_bound(Tracing *tracing, LLVMValueRef indexing, LLVMValueRef place);

/* trace_values.c. These return the result's shadow, or NULL if no operand has one. */
LLVMValueRef tracing_unary(Tracing *tracing, NodeOp op, Operand a, unsigned width);
LLVMValueRef tracing_binary(Tracing *tracing, NodeOp op, Operand a, Operand b);
LLVMValueRef tracing_function(Tracing *tracing, unsigned function, Operand a, Operand b);
LLVMValueRef tracing_operator(Tracing *tracing, uint32_t code, Operand a, Operand b);
/* The code (see trace_operator) of an icmp or fcmp of scalars. */
uint32_t tracing_comparison(LLVMValueRef comparison);

/* Each instruments one instruction, with the builder standing after it. */
void tracing_visit_value(Tracing *tracing, LLVMValueRef instruction);
void tracing_visit_load(Tracing *tracing, LLVMValueRef load);
void tracing_visit_store(Tracing *tracing, LLVMValueRef store);
void tracing_visit_index(Tracing *tracing, LLVMValueRef instruction);
void tracing_visit_intrinsic(Tracing *tracing, LLVMValueRef call, const char *name);

/* trace_wide.c: the shadow of an instruction that takes or makes a wide integer. */
Shadow tracing_wide(Tracing *tracing, LLVMValueRef instruction);

/* trace_vectors.c. The first two return false, having done nothing, if no vector is involved. */
bool tracing_visit_vector(Tracing *tracing, LLVMValueRef instruction);
bool tracing_visit_vector_intrinsic(Tracing *tracing, LLVMValueRef call, const char *name);
void tracing_open_vector_phi(Tracing *tracing, LLVMValueRef phi);
void tracing_close_vector_phi(Tracing *tracing, LLVMValueRef phi);

/* trace_external.c, with the builder before the call. The first two return whether it is one of
 * theirs: of WRAPPED_FUNCTIONS, which then calls its model, or of abi/node_functions.h. */
bool tracing_wrap_call(Tracing *tracing, LLVMValueRef call, LLVMValueRef callee);
bool tracing_visit_real_function(Tracing *tracing, LLVMValueRef call, const char *name);
void tracing_visit_external(Tracing *tracing, LLVMValueRef call, const char *name);

/* Positions the builder where a call has returned; false if there is no room for code. */
bool tracing_move_after(Tracing *tracing, LLVMValueRef call);

/* If an icmp compares a byte of one text with a byte of another, shows the runtime both texts. */
void tracing_spot_texts(Tracing *tracing, LLVMValueRef comparison);

/* trace_calls.c and trace_branches.c. These position the builder themselves. */
void tracing_visit_entry(Tracing *tracing, LLVMValueRef function);
void tracing_visit_call(Tracing *tracing, LLVMValueRef call);
void tracing_visit_return(Tracing *tracing, LLVMValueRef instruction);
void tracing_visit_site(Tracing *tracing, uint32_t site);

/* Whether a comparison serves only a site, which then traces both in one call. */
bool tracing_is_fused(const Tracing *tracing, LLVMValueRef comparison);

/* label_guards.c. What this adds is not to be visited. */
void tracing_guard_labels(Tracing *tracing, const SiteFunction *function);
