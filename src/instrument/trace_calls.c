/* Passes shadows from callers to callees and back, through the runtime's thread-local arrays. A
 * callee that uninstrumented code calls finds stale ones there, which fail their check of values.
 */
#include "instrument/tracing.h"

static LLVMValueRef transit_slot(Tracing *tracing, const char *array, unsigned index) {
  Editor *editor = &tracing->editor;
  LLVMValueRef variable = editor_thread_local(
      editor, array, LLVMArrayType2(editor->i32, (uint64_t)ARGUMENT_LIMIT * PART_LIMIT));
  LLVMValueRef offset = editor_i64(editor, index);
  return LLVMBuildGEP2(editor->builder, editor->i32, variable, &offset, 1, "");
}

static void send(Tracing *tracing, const char *array, unsigned first, LLVMTypeRef type,
                 Shadow shadow) {
  for (unsigned part = 0; part < PART_LIMIT; part++)
    if (tracing_part_type(tracing, type, part))
      LLVMBuildStore(tracing->editor.builder, tracing_or_none(tracing, shadow.parts[part]),
                     transit_slot(tracing, array, first + part));
}

static void receive(Tracing *tracing, const char *array, unsigned first, LLVMValueRef value) {
  Shadow shadow = {0};
  for (unsigned part = 0; part < PART_LIMIT; part++)
    if (LLVMGetFirstUse(value) && tracing_part_type(tracing, LLVMTypeOf(value), part))
      shadow.parts[part] = LLVMBuildLoad2(tracing->editor.builder, tracing->editor.i32,
                                          transit_slot(tracing, array, first + part), "");
  tracing_set(tracing, value, shadow);
}

/* A struct passed by value is copied out of sight, so its slot carries the original's address. */
static LLVMValueRef original_slot(Tracing *tracing, unsigned argument) {
  return transit_slot(tracing, "__byway_arguments", argument * PART_LIMIT);
}

void tracing_visit_entry(Tracing *tracing, LLVMValueRef function) {
  Editor *editor = &tracing->editor;
  editor_at_start(editor, LLVMGetEntryBasicBlock(function));
  tracing->context = context_enter(editor, editor->i64);
  for (unsigned i = 0; i < LLVMCountParams(function) && i < ARGUMENT_LIMIT; i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(function, i + 1, value_attribute_kind("byval"));
    if (by_value)
      editor_call(editor, "__byway_shadow_copy", editor->nothing, parameter,
                  LLVMBuildLoad2(editor->builder, editor->pointer, original_slot(tracing, i), ""),
                  editor_i64(editor, LLVMABISizeOfType(editor->layout,
                                                       LLVMGetTypeAttributeValue(by_value))));
    else
      receive(tracing, "__byway_arguments", i * PART_LIMIT, parameter);
  }
}

/* External functions through which input leaves without being judged. */
static bool is_harmless(const char *name) {
  static const char *const parts[] = {"printf", "put",   "write", "alloc",
                                      "free",   "__cxa", "_Zn",   "_Zd"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (strstr(name, parts[i]))
      return true;
  return false;
}

static void note_unmodelled(Tracing *tracing, LLVMValueRef call, const char *name) {
  Editor *editor = &tracing->editor;
  LLVMValueRef text = NULL;
  if (!LLVMGetFirstUse(call) || is_harmless(name))
    return;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    Operand argument = tracing_operand(tracing, call, i);
    bool points = LLVMTypeOf(argument.value) == editor->pointer && !LLVMIsAConstant(argument.value);
    if (!points && !argument.shadow)
      continue;
    text = text ? text : LLVMBuildGlobalStringPtr(editor->builder, name, "");
    editor_call(editor, "__byway_unmodelled", editor->nothing, text,
                tracing_or_none(tracing, points ? NULL : argument.shadow),
                points ? argument.value : text);
  }
}

static void send_arguments(Tracing *tracing, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < ARGUMENT_LIMIT; i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (LLVMGetCallSiteEnumAttribute(call, i + 1, value_attribute_kind("byval")))
      LLVMBuildStore(tracing->editor.builder, argument, original_slot(tracing, i));
    else
      send(tracing, "__byway_arguments", i * PART_LIMIT, LLVMTypeOf(argument),
           tracing_shadow(tracing, argument));
  }
}

/* Positions the builder where the call has returned; false if there is no room for code. */
static bool move_after(Editor *editor, LLVMValueRef call) {
  LLVMValueRef next = LLVMIsAInvokeInst(call) ? LLVMGetFirstInstruction(LLVMGetNormalDest(call))
                                              : LLVMGetNextInstruction(call);
  if (value_must_be_last(call) || LLVMIsAPHINode(next))
    return false;
  if (LLVMIsAInvokeInst(call) &&
      LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetNormalDest(call)))))
    return false;
  editor_before(editor, next);
  return true;
}

void tracing_visit_call(Tracing *tracing, LLVMValueRef call) {
  Editor *editor = &tracing->editor;
  LLVMValueRef callee = editor_callee(call);
  const char *name = callee ? value_name(callee) : "";
  bool has_body = callee && !LLVMIsDeclaration(callee);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    return;
  if (text_starts_with(name, "llvm.")) {
    if (move_after(editor, call))
      tracing_visit_intrinsic(tracing, call, name + strlen("llvm."));
    return;
  }
  editor_before(editor, call);
  if (callee && !has_body && !text_starts_with(name, "__byway_")) {
    note_unmodelled(tracing, call, name);
    return;
  }
  send_arguments(tracing, call);
  if (!has_body && LLVMGetFirstUse(call))
    send(tracing, "__byway_results", 0, LLVMTypeOf(call), (Shadow){0});
  context_pass(editor, tracing->context, call);
  if (move_after(editor, call))
    receive(tracing, "__byway_results", 0, call);
}

void tracing_visit_return(Tracing *tracing, LLVMValueRef instruction) {
  if (LLVMGetNumOperands(instruction) == 0 ||
      value_must_be_last(LLVMGetPreviousInstruction(instruction)))
    return;
  LLVMValueRef result = LLVMGetOperand(instruction, 0);
  editor_before(&tracing->editor, instruction);
  send(tracing, "__byway_results", 0, LLVMTypeOf(result), tracing_shadow(tracing, result));
}
