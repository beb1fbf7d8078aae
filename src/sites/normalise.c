/* Brings a unit into the form in which its branches are the atoms of its source. */
#include "sites/rewrite.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* SROA must not turn selects into branches of its own, nor the other way round. */
static const char pipeline[] = "always-inline,function(sroa<preserve-cfg>)";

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

bool sites_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine,
                      Error *error) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (!failure)
    return true;
  char *message = LLVMGetErrorMessage(failure);
  error_set(error, "LLVM could not run the passes '%s': %s", passes, message);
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
  return sites_run_passes(module, pipeline, NULL, error) && verify(module, error);
}
