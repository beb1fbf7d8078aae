/* Adds the branches that clang leaves out: it computes the last atom of `return a && b` as a value,
 * and `c ? 4 : 5` with a select. */
#include "sites/rewrite.h"

#include <llvm-c/DebugInfo.h>

static LLVMBasicBlockRef block_before(LLVMBasicBlockRef block) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(block)));
  return LLVMInsertBasicBlockInContext(context, block, "");
}

static void build_at_end(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMMetadataRef place) {
  LLVMPositionBuilderAtEnd(builder, block);
  LLVMSetCurrentDebugLocation2(builder, place);
}

LLVMBasicBlockRef rewrite_add_way_in(LLVMBasicBlockRef target, LLVMBasicBlockRef like,
                                     LLVMBuilderRef builder) {
  LLVMBasicBlockRef way = block_before(target);
  build_at_end(builder, way, NULL);
  LLVMBuildBr(builder, target);
  for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != like)
      index++;
    LLVMValueRef value = LLVMGetIncomingValue(phi, index);
    LLVMAddIncoming(phi, &value, &way, 1);
  }
  return way;
}

/* The result of && or || is a phi of truth values, constant wherever the operator cut short. */
static bool joins_atoms(LLVMValueRef instruction) {
  if (!LLVMIsAPHINode(instruction) || !rewrite_is_boolean(instruction))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(instruction); i++)
    if (LLVMIsAConstantInt(LLVMGetIncomingValue(instruction, i)))
      return true;
  return false;
}

static void branch_on_last_atoms(LLVMValueRef phi, LLVMBuilderRef builder) {
  LLVMBasicBlockRef join = LLVMGetInstructionParent(phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef atom = LLVMGetIncomingValue(phi, i);
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(from);
    if (!LLVMIsAInstruction(atom) || !LLVMIsABranchInst(jump) || LLVMIsConditional(jump))
      continue;
    LLVMBasicBlockRef when_true = rewrite_add_way_in(join, from, builder);
    LLVMSetOperand(phi, LLVMCountIncoming(phi) - 1, LLVMConstAllOnes(LLVMTypeOf(phi)));
    LLVMSetOperand(phi, i, LLVMConstNull(LLVMTypeOf(phi)));
    LLVMInstructionEraseFromParent(jump);
    build_at_end(builder, from, LLVMInstructionGetDebugLoc(atom));
    LLVMBuildCondBr(builder, atom, when_true, join);
  }
}

/* Moves what precedes `instruction` to a new, unterminated block, which takes over the old one's
 * predecessors and address. The old block keeps its successors, so no phi changes. */
static LLVMBasicBlockRef split_before(LLVMValueRef instruction, LLVMBuilderRef builder) {
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef head = block_before(tail);

  /* Replacing a block also renames it in the phis of its successors, unless it has none. */
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(tail);
  LLVMInstructionRemoveFromParent(terminator);
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
  build_at_end(builder, tail, NULL);
  LLVMInsertIntoBuilder(builder, terminator);

  build_at_end(builder, head, NULL);
  for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
    LLVMInstructionRemoveFromParent(first);
    LLVMInsertIntoBuilder(builder, first);
  }
  return head;
}

/* Replaces a select by a diamond, and returns the phi that closes it. */
static LLVMValueRef expand_select(LLVMValueRef select, LLVMBuilderRef builder) {
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(select);
  LLVMBasicBlockRef join = LLVMGetInstructionParent(select);
  LLVMBasicBlockRef head = split_before(select, builder);
  LLVMBasicBlockRef arms[2];
  LLVMValueRef values[2];
  for (unsigned i = 0; i < 2; i++) {
    arms[i] = rewrite_add_way_in(join, head, builder);
    values[i] = LLVMGetOperand(select, i + 1);
  }
  build_at_end(builder, head, place);
  LLVMBuildCondBr(builder, LLVMGetOperand(select, 0), arms[0], arms[1]);

  LLVMPositionBuilderBefore(builder, select);
  LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(select), "");
  LLVMAddIncoming(phi, values, arms, 2);
  LLVMReplaceAllUsesWith(select, phi);
  LLVMInstructionEraseFromParent(select);
  return phi;
}

void rewrite_add_branches(LLVMValueRef function, LLVMBuilderRef builder) {
  each_block (block, function) {
    if (joins_atoms(LLVMGetFirstInstruction(block)))
      branch_on_last_atoms(LLVMGetFirstInstruction(block), builder);
    each_instruction (instruction, block) {
      if (LLVMIsASelectInst(instruction) && rewrite_is_boolean(LLVMGetOperand(instruction, 0)))
        instruction = expand_select(instruction, builder);
    }
  }
}
