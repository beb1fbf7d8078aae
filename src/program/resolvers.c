/* An ifunc's resolver runs while the program is being loaded, before an instrumented function can.
 * So each call of an ifunc asks the resolver instead, and calls what that returns. */
#include "program/internal.h"

static void call_through(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef resolver) {
  LLVMPositionBuilderBefore(builder, call);
  LLVMValueRef chosen =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(resolver), resolver, NULL, 0, "");
  LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, chosen);
}

/* A function that only calls the ifunc, to stand where its address is taken. */
static void add_stand_in(LLVMBuilderRef builder, LLVMValueRef ifunc) {
  LLVMModuleRef module = LLVMGetGlobalParent(ifunc);
  LLVMTypeRef type = LLVMGlobalGetValueType(ifunc);
  LLVMValueRef function = LLVMAddFunction(module, "", type);
  LLVMReplaceAllUsesWith(ifunc, function);
  LLVMSetLinkage(function, LLVMGetLinkage(ifunc));
  char *name = text_copy(value_name(ifunc));
  LLVMSetValueName2(ifunc, "", 0);
  LLVMSetValueName2(function, name, strlen(name));
  free(name);

  LLVMPositionBuilderAtEnd(
      builder, LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module), function, ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMValueRef *arguments = memory_new(LLVMCountParams(function) + 1, sizeof *arguments);
  LLVMGetParams(function, arguments);
  LLVMValueRef call =
      LLVMBuildCall2(builder, type, ifunc, arguments, LLVMCountParams(function), "");
  LLVMBuildRet(builder, LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind ? NULL : call);
  free(arguments);
}

static void replace_calls(LLVMBuilderRef builder, LLVMValueRef ifunc) {
  Vec(LLVMValueRef) calls = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(ifunc); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if ((LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) && LLVMGetCalledValue(user) == ifunc)
      vec_push(&calls, user);
  }
  vec_each (call, &calls)
    call_through(builder, *call, LLVMGetGlobalIFuncResolver(ifunc));
  vec_free(&calls);
}

void resolvers_defer(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef ifunc; (ifunc = LLVMGetFirstGlobalIFunc(module));) {
    replace_calls(builder, ifunc); /* these keep the attributes that say how structs are passed */
    add_stand_in(builder, ifunc);
    replace_calls(builder, ifunc);
    LLVMEraseGlobalIFunc(ifunc);
  }
  LLVMDisposeBuilder(builder);
}
