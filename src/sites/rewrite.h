/* The rewrites that make up sites_normalise. Each works on one function as the front end left it,
 * before SROA: a value there still belongs to one expression of the source. */
#pragma once

#include "sites/sites.h"

/* Marks the branches that stand for nothing in the source. */
void rewrite_mark_synthetic(LLVMValueRef function);

/* Gives a branch to each last atom of && and ||, and to each select. */
void rewrite_add_branches(LLVMValueRef function, LLVMBuilderRef builder);

/* Removes blocks that only branch again on the result of && or ||. */
void rewrite_thread_joins(LLVMValueRef function, LLVMBuilderRef builder);

/* Makes each branch test its atom itself, and gives it the place where the atom starts. */
void rewrite_name_atoms(LLVMValueRef function);

/* Gives a jump without a place, as at the end of an `else`, that of the store before it. SROA may
 * remove the store, and leave nothing else to tell that its line ran. */
void rewrite_place_jumps(LLVMValueRef function);

/* A new block just before `target` that jumps to it, bringing its phis what `like` brings them. */
LLVMBasicBlockRef rewrite_add_way_in(LLVMBasicBlockRef target, LLVMBasicBlockRef like,
                                     LLVMBuilderRef builder);

static inline bool rewrite_is_conditional(LLVMValueRef terminator) {
  return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator);
}

static inline bool rewrite_is_boolean(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}
