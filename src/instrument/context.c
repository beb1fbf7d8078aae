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

/* The same in every variant. Only a macro can make two calls alike, and they are then counted. */
static uint64_t key_of(LLVMValueRef call) {
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  uint64_t key = hash_add_text(hash_text(value_name(caller)), callee ? value_name(callee) : "");
  return hash_mix(hash_mix(key, LLVMGetDebugLocLine(call)), LLVMGetDebugLocColumn(call));
}

uint16_t context_of_call(LLVMValueRef call) {
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  uint64_t key = key_of(call), earlier = 0;
  each_block (block, caller) {
    each_instruction (instruction, block) {
      if (instruction == call)
        return (uint16_t)hash_mix(key, earlier);
      earlier += value_is_call(instruction) &&
                 LLVMGetDebugLocLine(instruction) == LLVMGetDebugLocLine(call) &&
                 key_of(instruction) == key;
    }
  }
  return 0;
}

void context_pass(Editor *editor, Context context, LLVMValueRef call) {
  uint64_t key = key_of(call), hash = hash_mix(key, (*map_at(&editor->calls, key))++);
  LLVMTypeRef type = LLVMTypeOf(context.own);
  uint64_t site = hash & (type == editor->i64 ? 0xffffffff0000ffff : 0xffff);
  editor_before(editor, call);
  LLVMBuildStore(
      editor->builder,
      LLVMBuildAdd(editor->builder, context.outward, LLVMConstInt(type, site, false), ""),
      variable(editor));
}
