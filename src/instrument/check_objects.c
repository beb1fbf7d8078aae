/* Gives each variable in memory its padding, and tells the runtime where it lies. */
#include "instrument/checking.h"

#include <llvm-c/Comdat.h>

static bool is_lifetime_marker(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? editor_callee(instruction) : NULL;
  return callee && text_starts_with(value_name(callee), "llvm.lifetime.");
}

static void replace_local(Checking *checking, LLVMValueRef local) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  editor_before(editor, local);
  Operand count = tracing_operand(tracing, local, 0);
  Operand item = {
      NULL, editor_i64(editor, LLVMABISizeOfType(editor->layout, LLVMGetAllocatedType(local)))};
  LLVMValueRef size =
      LLVMBuildMul(editor->builder, tracing_bits(tracing, count.value), item.value, "");
  LLVMValueRef shadow = LLVMTypeOf(count.value) == editor->i64
                            ? tracing_binary(tracing, NODE_MUL, count, item)
                            : NULL;
  LLVMValueRef padded = LLVMBuildArrayAlloca(
      editor->builder, editor->i8,
      LLVMBuildAdd(editor->builder, size, editor_i64(editor, CHECK_PADDING), ""), "");
  LLVMSetAlignment(padded, MAX(LLVMGetAlignment(local), CHECK_ALIGNMENT));
  editor_call(editor, "__byway_frame_add", editor->nothing,
              checking_operation(checking, CHECK_ALLOCATION), padded, size,
              tracing_or_none(tracing, shadow));
  LLVMReplaceAllUsesWith(local, padded);
  LLVMInstructionEraseFromParent(local);
}

static LLVMValueRef enter_frame(Editor *editor, LLVMValueRef instruction) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  editor_at_start(editor, LLVMGetEntryBasicBlock(function));
  return editor_call_with(editor, "__byway_frame_enter", editor->i32, NULL, 0);
}

static void leave_frame(Editor *editor, LLVMValueRef top, LLVMValueRef exit) {
  LLVMValueRef before = LLVMGetPreviousInstruction(exit);
  editor_before(editor, value_must_be_last(before) ? before : exit);
  editor_call(editor, "__byway_frame_leave", editor->nothing, top);
}

void checking_list_locals(Checking *checking, const Values *instructions) {
  Editor *editor = &checking->tracing->editor;
  LLVMValueRef top = NULL;
  Values exits = {0};
  checking->line = 0;
  for (checking->place = 0; checking->place < instructions->count; checking->place++) {
    LLVMValueRef instruction = instructions->items[checking->place];
    if (LLVMIsAAllocaInst(instruction)) {
      top = top ?: enter_frame(editor, instruction);
      replace_local(checking, instruction);
    } else if (is_lifetime_marker(instruction)) { /* it would let variables share their place */
      LLVMInstructionEraseFromParent(instruction);
    } else if (LLVMIsAReturnInst(instruction)) {
      vec_push(&exits, instruction);
    }
  }
  vec_each (exit, &exits)
    if (top)
      leave_frame(editor, top, *exit);
  vec_free(&exits);
}

/* Variables in a section of their own may be meant to lie side by side. */
static bool can_be_padded(LLVMValueRef global) {
  const char *section = LLVMGetSection(global);
  return !LLVMIsDeclaration(global) && !LLVMIsThreadLocal(global) && !(section && *section) &&
         !LLVMGetComdat(global) && !text_starts_with(value_name(global), "llvm.") &&
         LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
         !LLVMGetPointerAddressSpace(LLVMTypeOf(global));
}

/* Returns its CheckedGlobal. */
static LLVMValueRef replace_global(Editor *editor, LLVMValueRef global) {
  LLVMValueRef content = LLVMGetInitializer(global);
  LLVMValueRef parts[] = {content, LLVMConstNull(LLVMArrayType2(editor->i8, CHECK_PADDING))};
  LLVMValueRef whole = LLVMConstStructInContext(editor->context, parts, COUNT_OF(parts), false);
  LLVMValueRef padded = LLVMAddGlobal(editor->module, LLVMTypeOf(whole), "");
  LLVMSetInitializer(padded, whole);
  LLVMSetLinkage(padded, LLVMGetLinkage(global));
  LLVMSetVisibility(padded, LLVMGetVisibility(global));
  LLVMSetGlobalConstant(padded, LLVMIsGlobalConstant(global));
  LLVMSetAlignment(padded, MAX(LLVMGetAlignment(global), CHECK_ALIGNMENT));
  LLVMValueRef fields[] = {
      padded, editor_i64(editor, LLVMABISizeOfType(editor->layout, LLVMTypeOf(content))),
      editor_i64(editor, LLVMGetLinkage(global) == LLVMPrivateLinkage)};
  char *name = text_copy(value_name(global));
  LLVMReplaceAllUsesWith(global, padded);
  LLVMDeleteGlobal(global);
  LLVMSetValueName2(padded, name, strlen(name));
  free(name);
  return LLVMConstStructInContext(editor->context, fields, COUNT_OF(fields), false);
}

void checking_list_globals(Editor *editor) {
  LLVMTypeRef fields[] = {editor->pointer, editor->i64, editor->i64};
  LLVMTypeRef row = LLVMStructTypeInContext(editor->context, fields, COUNT_OF(fields), false);
  Values rows = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(editor->module); global;
       global = LLVMGetNextGlobal(global))
    if (can_be_padded(global))
      vec_push(&rows, global);
  vec_each (global, &rows)
    *global = replace_global(editor, *global);
  vec_push(&rows, LLVMConstNull(row));
  LLVMValueRef list = LLVMConstArray2(row, rows.items, rows.count);
  LLVMValueRef variable = LLVMAddGlobal(editor->module, LLVMTypeOf(list), "__byway_globals");
  LLVMSetInitializer(variable, list);
  LLVMSetGlobalConstant(variable, true);
  vec_free(&rows);
}
