/* Modules to and from bytes, with LLVM's complaints returned instead of printed. */
#pragma once

#include "sites/sites.h"

/* An LLVM context, for one thread at a time. It must not move while it is open. */
typedef struct {
  LLVMContextRef context;
  char complaint[1024]; /* the first error that LLVM reported in it */
} Workspace;

void workspace_open(Workspace *workspace);

/* Releases the modules in it, too. A zeroed one may be closed. */
void workspace_close(Workspace *workspace);

LLVMModuleRef bitcode_read(Workspace *workspace, const Bytes *bitcode, Error *error);
void bitcode_write(LLVMModuleRef module, Bytes *bitcode);

/* Replaces `bytes` by the buffer's content, and releases the buffer. */
void bitcode_take_buffer(LLVMMemoryBufferRef buffer, Bytes *bytes);
