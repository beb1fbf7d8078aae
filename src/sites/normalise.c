/* Brings a unit into the form in which its branches are the atoms of its source. */
#include "sites/rewrite.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* SROA must not turn selects into branches of its own, nor the other way round. */
static const char passes[] = "always-inline,function(sroa<preserve-cfg>)";

static void rewrite_functions(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  each_function (function, module) {
    rewrite_mark_synthetic(function);
    rewrite_add_branches(function, builder);
    rewrite_thread_joins(function, builder);
    rewrite_name_atoms(function);
    rewrite_place_jumps(function);
  }
  LLVMDisposeBuilder(builder);
}

static bool run_passes(LLVMModuleRef module, Error *error) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef failure = LLVMRunPasses(module, passes, NULL, options);
  LLVMDisposePassBuilderOptions(options);
  if (!failure)
    return true;
  char *message = LLVMGetErrorMessage(failure);
  error_set(error, "LLVM could not run byway's passes: %s", message);
  LLVMDisposeErrorMessage(message);
  return false;
}

static bool verify(LLVMModuleRef module, Error *error) {
  char *message = NULL;
  bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  if (broken) {
    size_t length = 0;
    const char *name = LLVMGetSourceFileName(module, &length);
    error_set(error, "the bitcode of '%.*s' is invalid once its branches are normalised",
              (int)length, name);
    error_hint(error, "This is a fault in byway. Please report it, with this: %.1000s", message);
  }
  LLVMDisposeMessage(message);
  return !broken;
}

bool sites_normalise(LLVMModuleRef module, Error *error) {
  rewrite_functions(module);
  return run_passes(module, error) && verify(module, error);
}
