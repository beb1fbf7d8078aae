#include "instrument/context.h"

#include "base/hash.h"

static LLVMValueRef variable(Editor *editor) {
  return editor_thread_local(editor, "__byway_context", editor->i64);
}

Context context_enter(Editor *editor, LLVMTypeRef type) {
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef own = LLVMBuildLoad2(builder, type, variable(editor), "");
  LLVMValueRef outward = LLVMBuildShl(builder, own, LLVMConstInt(type, 16, false), "");
  if (type == editor->i64) {
    LLVMValueRef stack = LLVMBuildAnd(builder, own, editor_i64(editor, ~(uint64_t)UINT32_MAX), "");
    outward = LLVMBuildOr(builder, LLVMBuildMul(builder, stack, editor_i64(editor, 0x2c1b3c6d), ""),
                          LLVMBuildAnd(builder, outward, editor_i64(editor, UINT32_MAX), ""), "");
  }
  return (Context){own, outward};
}

void context_pass(Editor *editor, Context context, LLVMValueRef call) {
  uint64_t hash = hash_mix(0, editor->call_count++);
  LLVMTypeRef type = LLVMTypeOf(context.own);
  uint64_t site = hash & (type == editor->i64 ? 0xffffffff0000ffff : 0xffff);
  editor_before(editor, call);
  LLVMBuildStore(
      editor->builder,
      LLVMBuildAdd(editor->builder, context.outward, LLVMConstInt(type, site, false), ""),
      variable(editor));
}
