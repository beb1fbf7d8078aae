/* Removes the branch that clang adds: for `while (a && b)` it joins the atoms in a phi and branches
 * on that. Once every atom has a branch of its own the phi holds only constants, so each of its
 * predecessors can go straight to where the second branch would send it. */
#include "sites/rewrite.h"

/* How a value follows from a truth value: as it is or negated, and perhaps widened. */
typedef enum { UNRELATED, SAME, NEGATED } Relation;

static Relation negate(Relation relation) {
  return relation == UNRELATED ? UNRELATED : relation == SAME ? NEGATED : SAME;
}

static Relation relation_to(LLVMValueRef value, LLVMValueRef phi) {
  if (value == phi)
    return SAME;
  if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
    return relation_to(LLVMGetOperand(value, 0), phi);
  if (!LLVMIsAICmpInst(value) && !LLVMIsABinaryOperator(value))
    return UNRELATED;
  LLVMValueRef constant = LLVMGetOperand(value, 1);
  if (!LLVMIsAConstantInt(constant))
    return UNRELATED;
  Relation inner = relation_to(LLVMGetOperand(value, 0), phi);
  if (LLVMGetInstructionOpcode(value) == LLVMXor && rewrite_is_boolean(value))
    return LLVMIsNull(constant) ? inner : negate(inner);
  if (!LLVMIsAICmpInst(value) || !LLVMIsNull(constant))
    return UNRELATED;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
  return predicate == LLVMIntNE ? inner : predicate == LLVMIntEQ ? negate(inner) : UNRELATED;
}

static bool is_used_only_in(LLVMValueRef value, LLVMBasicBlockRef block) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) != block)
      return false;
  }
  return true;
}

static bool only_branches_on_phi(LLVMBasicBlockRef block) {
  LLVMValueRef phi = LLVMGetFirstInstruction(block);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (!LLVMIsAPHINode(phi) || !rewrite_is_boolean(phi) || !rewrite_is_conditional(branch))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (!LLVMIsAConstantInt(LLVMGetIncomingValue(phi, i)) ||
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))))
      return false;
  for (LLVMValueRef step = phi; step != branch; step = LLVMGetNextInstruction(step))
    if (relation_to(step, phi) == UNRELATED || !is_used_only_in(step, block))
      return false;
  return relation_to(LLVMGetCondition(branch), phi) != UNRELATED;
}

/* The C API cannot take an entry out of a phi, so each is built again. */
static void forget_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor,
                               LLVMBuilderRef builder) {
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block), next; LLVMIsAPHINode(phi); phi = next) {
    next = LLVMGetNextInstruction(phi);
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef rebuilt = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      LLVMValueRef value = LLVMGetIncomingValue(phi, i);
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
      if (from != predecessor)
        LLVMAddIncoming(rebuilt, &value, &from, 1);
    }
    LLVMReplaceAllUsesWith(phi, rebuilt);
    LLVMInstructionEraseFromParent(phi);
  }
}

static void bypass(LLVMBasicBlockRef block, LLVMBuilderRef builder) {
  LLVMValueRef phi = LLVMGetFirstInstruction(block);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  bool negated = relation_to(LLVMGetCondition(branch), phi) == NEGATED;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    bool is_false = LLVMIsNull(LLVMGetIncomingValue(phi, i));
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, is_false != negated);
    if (LLVMIsAPHINode(LLVMGetFirstInstruction(target)))
      target = rewrite_add_way_in(target, block, builder);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
    for (unsigned side = 0; side < LLVMGetNumSuccessors(jump); side++)
      if (LLVMGetSuccessor(jump, side) == block)
        LLVMSetSuccessor(jump, side, target);
  }
  for (unsigned side = 0; side < 2; side++)
    forget_predecessor(LLVMGetSuccessor(branch, side), block, builder);
  LLVMDeleteBasicBlock(block);
}

void rewrite_thread_joins(LLVMValueRef function, LLVMBuilderRef builder) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function), next; block; block = next) {
    next = LLVMGetNextBasicBlock(block);
    if (only_branches_on_phi(block))
      bypass(block, builder);
  }
}
