/* Has the tracer work out a label's predicate only while the tool wants to see it. A long condition
 * has hundreds of labels, and tracing them all on each visit made the search twenty times slower.
 */
#include "instrument/tracing.h"

static bool serves_only(LLVMValueRef instruction, LLVMBasicBlockRef block) {
  if (!LLVMIsABinaryOperator(instruction) && !LLVMIsACmpInst(instruction) &&
      !LLVMIsACastInst(instruction) && !LLVMIsAFreezeInst(instruction))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
    if (LLVMGetInstructionParent(LLVMGetUser(use)) != block)
      return false;
  return true;
}

static void move_to_start(Editor *editor, LLVMValueRef instruction, LLVMBasicBlockRef block) {
  LLVMInstructionRemoveFromParent(instruction);
  LLVMPositionBuilder(editor->builder, block, LLVMGetFirstInstruction(block));
  LLVMInsertIntoBuilder(editor->builder, instruction);
}

static void guard(Editor *editor, uint32_t site, LLVMValueRef branch) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(branch), after = LLVMGetSuccessor(branch, 1);
  if (LLVMIsAPHINode(LLVMGetFirstInstruction(after)) ||
      LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0))))
    return;
  LLVMBasicBlockRef check = LLVMInsertBasicBlockInContext(editor->context, after, "");
  for (LLVMValueRef instruction = branch, previous; instruction; instruction = previous) {
    previous = LLVMGetPreviousInstruction(instruction);
    if (instruction == branch || serves_only(instruction, check))
      move_to_start(editor, instruction, check);
  }
  LLVMPositionBuilderAtEnd(editor->builder, before);
  LLVMValueRef is_due =
      editor_call(editor, "__byway_label_is_due", editor->i32, editor_i32(editor, site));
  LLVMBuildCondBr(editor->builder, LLVMBuildIsNotNull(editor->builder, is_due, ""), check, after);
}

void tracing_guard_labels(Tracing *tracing, const SiteFunction *function) {
  for (uint32_t site = function->first_site; site < function->first_site + function->site_count;
       site++) {
    const Site *label = &tracing->editor.sites->sites.items[site];
    if (label->is_label)
      guard(&tracing->editor, site, label->terminator);
  }
}
