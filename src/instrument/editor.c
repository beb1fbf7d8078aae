#include "instrument/editor.h"

#include "abi/models.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef editor_callee(LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  return LLVMIsAFunction(LLVMIsAGlobalAlias(callee) ? LLVMAliasGetAliasee(callee) : callee);
}

bool editor_is_naked(LLVMValueRef function) {
  return value_has_attribute(function, "naked");
}

static void set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

void editor_redirect(Editor *editor, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(editor->module, name);
  if (!function || !LLVMIsDeclaration(function))
    return;
  char *replacement = text_format("__byway_%s", name);
  set_name(function, replacement);
  free(replacement);
}

void editor_before(Editor *editor, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(editor->builder, instruction);
  LLVMSetCurrentDebugLocation2(editor->builder, LLVMInstructionGetDebugLoc(instruction));
}

void editor_at_start(Editor *editor, LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first))
    first = LLVMGetNextInstruction(first);
  editor_before(editor, first);
}

LLVMValueRef editor_call_with(Editor *editor, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef types[8];
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(editor->module, name);
  if (!function)
    function = LLVMAddFunction(editor->module, name, type);
  return LLVMBuildCall2(editor->builder, type, function, arguments, count, "");
}

LLVMValueRef editor_thread_local(Editor *editor, const char *name, LLVMTypeRef type) {
  LLVMValueRef variable = LLVMGetNamedGlobal(editor->module, name);
  if (!variable) {
    variable = LLVMAddGlobal(editor->module, type, name);
    LLVMSetThreadLocalMode(variable, LLVMLocalExecTLSModel);
    LLVMSetVisibility(variable, LLVMHiddenVisibility);
  }
  return variable;
}

/* A function that was pure is so no longer. And optimising must not remove a crash or an endless
 * loop that the user's own build may have, nor merge two calls of abort into one cause. */
static void drop_promises(Editor *editor, LLVMValueRef function) {
  const unsigned at = LLVMAttributeFunctionIndex, memory = value_attribute_kind("memory"),
                 will_return = value_attribute_kind("willreturn"),
                 no_return = value_attribute_kind("noreturn"),
                 loop = LLVMGetMDKindIDInContext(editor->context, "llvm.loop", strlen("llvm.loop"));
  LLVMAttributeRef no_merge =
      LLVMCreateEnumAttribute(editor->context, value_attribute_kind("nomerge"), 0);
  LLVMRemoveEnumAttributeAtIndex(function, at, memory);
  LLVMRemoveEnumAttributeAtIndex(function, at, will_return);
  LLVMRemoveEnumAttributeAtIndex(function, at, value_attribute_kind("mustprogress"));
  LLVMAddAttributeAtIndex(
      function, at,
      LLVMCreateEnumAttribute(editor->context, value_attribute_kind("null_pointer_is_valid"), 0));
  each_block (block, function) {
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), loop, NULL);
    each_instruction (instruction, block) {
      if (!value_is_call(instruction))
        continue;
      LLVMValueRef callee = editor_callee(instruction);
      if (!callee || !LLVMIsDeclaration(callee)) {
        LLVMRemoveCallSiteEnumAttribute(instruction, at, memory);
        LLVMRemoveCallSiteEnumAttribute(instruction, at, will_return);
      }
      if (callee && LLVMGetEnumAttributeAtIndex(callee, at, no_return))
        LLVMAddCallSiteAttribute(instruction, at, no_merge);
    }
  }
}

bool editor_open(Editor *editor, LLVMModuleRef module, const Sites *sites, Error *error) {
  if (!sites_run_passes(module, "function(break-crit-edges)", NULL, error))
    return false;
  LLVMContextRef context = LLVMGetModuleContext(module);
  *editor = (Editor){.module = module,
                     .context = context,
                     .builder = LLVMCreateBuilderInContext(context),
                     .layout = LLVMGetModuleDataLayout(module),
                     .sites = sites,
                     .nothing = LLVMVoidTypeInContext(context),
                     .i8 = LLVMInt8TypeInContext(context),
                     .i32 = LLVMInt32TypeInContext(context),
                     .i64 = LLVMInt64TypeInContext(context),
                     .pointer = LLVMPointerTypeInContext(context, 0)};
  LLVMValueRef entry = LLVMGetNamedFunction(module, "main");
  if (entry)
    set_name(entry, "__byway_main");
#define REDIRECT(name) editor_redirect(editor, #name);
  GUEST_FUNCTIONS(REDIRECT)
  vec_each (function, &sites->functions)
    drop_promises(editor, function->value);
  return true;
}

void editor_close(Editor *editor) {
  LLVMDisposeBuilder(editor->builder);
  map_free(&editor->calls);
}
