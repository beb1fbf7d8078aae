/* Bounds: pointers into the input that a size or a length field has placed, as in `end = p + size`.
 *
 * A parser that works on pointers hands these on through calls and memory, and tests its cursor
 * against them, so their shadows travel as those of numbers do. One that steps forward is a cursor,
 * and loses its shadow. */
#include "instrument/tracing.h"

Operand tracing_number(const Tracing *tracing, LLVMValueRef instruction, unsigned index) {
  Operand operand = tracing_operand(tracing, instruction, index);
  if (!operand.shadow && LLVMTypeOf(operand.value) == tracing->editor.pointer)
    operand.shadow = tracing_shadow(tracing, operand.value).parts[PART_BOUND];
  return operand;
}

static bool steps_back(LLVMValueRef indexing) {
  LLVMValueRef index = LLVMGetOperand(indexing, 1);
  return LLVMGetNumOperands(indexing) == 2 && LLVMIsAConstantInt(index) &&
         LLVMConstIntGetSExtValue(index) < 0;
}

static bool may_use_as_limit(LLVMValueRef user, LLVMValueRef pointer) {
  if (value_is_call(user)) {
    LLVMValueRef callee = editor_callee(user);
    return !callee || !LLVMIsDeclaration(callee);
  }
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMLoad:
    return false;
  case LLVMStore:
    return LLVMGetOperand(user, 0) == pointer;
  case LLVMICmp:
    return !LLVMIsAConstant(LLVMGetOperand(user, 0)) && !LLVMIsAConstant(LLVMGetOperand(user, 1));
  case LLVMGetElementPtr:
    return steps_back(user) && tracing_may_limit(user);
  default:
    return true;
  }
}

bool tracing_may_limit(LLVMValueRef pointer) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use))
    if (may_use_as_limit(LLVMGetUser(use), pointer))
      return true;
  return false;
}

LLVMValueRef tracing_make_bound(Tracing *tracing, LLVMValueRef indexing, LLVMValueRef place) {
  Editor *editor = &tracing->editor;
  if (place)
    return editor_call(editor, "__byway_bound", editor->i32, place, indexing);
  LLVMValueRef base = tracing_shadow(tracing, LLVMGetOperand(indexing, 0)).parts[PART_BOUND];
  if (!base || !steps_back(indexing))
    return NULL;
  return editor_call(editor, "__byway_displace", editor->i32, base, indexing);
}
