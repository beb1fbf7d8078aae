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

/* Whether it is the == of C++'s library for a std::string and another, or a C string. */
static bool compares_strings(const Editor *editor, LLVMValueRef function) {
  return text_starts_with(value_name(function), "_ZSteqIc") &&
         strstr(value_name(function), "__cxx1112basic_string") && LLVMCountParams(function) == 2 &&
         LLVMTypeOf(LLVMGetParam(function, 0)) == editor->pointer &&
         LLVMTypeOf(LLVMGetParam(function, 1)) == editor->pointer;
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
  if (compares_strings(editor, function))
    editor_call(editor, "__byway_strings_compared", editor->nothing, LLVMGetParam(function, 0),
                LLVMGetParam(function, 1));
}

static ArgumentClass class_of(LLVMValueRef call, unsigned index) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, index));
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (!tracing_width(type) || kind == LLVMFP128TypeKind ||
      LLVMGetCallSiteEnumAttribute(call, index + 1, value_attribute_kind("byval")))
    return CLASS_OTHER;
  return kind == LLVMX86_FP80TypeKind                              ? CLASS_LONG_DOUBLE
         : kind == LLVMDoubleTypeKind || kind == LLVMFloatTypeKind ? CLASS_REAL
                                                                   : CLASS_INTEGER;
}

static void send_classes(Tracing *tracing, LLVMValueRef call) {
  Editor *editor = &tracing->editor;
  uint32_t classes = 0;
  for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
    classes |= (uint32_t)(i < LLVMGetNumArgOperands(call) ? class_of(call, i) : CLASS_OTHER)
               << 2 * i;
  LLVMBuildStore(editor->builder, editor_i32(editor, classes),
                 editor_thread_local(editor, "__byway_argument_classes", editor->i32));
}

static void send_arguments(Tracing *tracing, LLVMValueRef call) {
  if (LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)))
    send_classes(tracing, call);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < ARGUMENT_LIMIT; i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (LLVMGetCallSiteEnumAttribute(call, i + 1, value_attribute_kind("byval")))
      LLVMBuildStore(tracing->editor.builder, argument, original_slot(tracing, i));
    else
      send(tracing, "__byway_arguments", i * PART_LIMIT, LLVMTypeOf(argument),
           tracing_shadow(tracing, argument));
  }
}

bool tracing_move_after(Tracing *tracing, LLVMValueRef call) {
  LLVMValueRef next = LLVMIsAInvokeInst(call) ? LLVMGetFirstInstruction(LLVMGetNormalDest(call))
                                              : LLVMGetNextInstruction(call);
  if (value_must_be_last(call) || LLVMIsAPHINode(next))
    return false;
  if (LLVMIsAInvokeInst(call) &&
      LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetNormalDest(call)))))
    return false;
  editor_before(&tracing->editor, next);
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
    if (tracing_move_after(tracing, call))
      tracing_visit_intrinsic(tracing, call, name + strlen("llvm."));
    return;
  }
  editor_before(editor, call);
  if (callee && !has_body && !text_starts_with(name, "__byway_") &&
      !tracing_wrap_call(tracing, call, callee)) {
    tracing_visit_external(tracing, call, name);
    return;
  }
  send_arguments(tracing, call);
  if (!has_body && LLVMGetFirstUse(call))
    send(tracing, "__byway_results", 0, LLVMTypeOf(call), (Shadow){0});
  context_pass(editor, tracing->context, call);
  if (tracing_move_after(tracing, call))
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
