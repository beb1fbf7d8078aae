#include "program/bitcode.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <stdio.h>

/* Without a handler, LLVM prints an error and ends the process. */
static void keep_complaint(LLVMDiagnosticInfoRef diagnostic, void *context) {
  Workspace *workspace = context;
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError || *workspace->complaint)
    return;
  char *text = LLVMGetDiagInfoDescription(diagnostic);
  snprintf(workspace->complaint, sizeof workspace->complaint, "%s", text);
  LLVMDisposeMessage(text);
}

void workspace_open(Workspace *workspace) {
  *workspace = (Workspace){.context = LLVMContextCreate()};
  LLVMContextSetDiagnosticHandler(workspace->context, keep_complaint, workspace);
  LLVMContextSetDiscardValueNames(workspace->context, true);
}

void workspace_close(Workspace *workspace) {
  if (workspace->context)
    LLVMContextDispose(workspace->context);
  workspace->context = NULL;
}

LLVMModuleRef bitcode_read(Workspace *workspace, const Bytes *bitcode, Error *error) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
      (const char *)bitcode->items, bitcode->count, "program", false);
  LLVMModuleRef module = NULL;
  if (LLVMParseBitcodeInContext2(workspace->context, buffer, &module))
    error_set(error, "LLVM cannot read clang's bitcode: %s\n'byway doctor' checks the tools.",
              workspace->complaint);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

void bitcode_take_buffer(LLVMMemoryBufferRef buffer, Bytes *bytes) {
  bytes->count = 0;
  vec_append(bytes, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
}

void bitcode_write(LLVMModuleRef module, Bytes *bitcode) {
  bitcode_take_buffer(LLVMWriteBitcodeToMemoryBuffer(module), bitcode);
}
