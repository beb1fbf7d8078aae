/* For tests that need bitcode: compiles C as byway does, and runs the result. */
#pragma once

#include "unit.h"

#include "base/file.h"
#include "base/process.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>

/* A path in the source tree. The caller frees it. */
static inline char *bitcode_source_path(const char *relative) {
  char *here = file_directory(__FILE__);
  char *path = text_format("%s/../../%s", here, relative);
  free(here);
  return path;
}

/* Runs a command, whose words end with NULL, and leaves what it prints in `output`, if given. */
static inline void bitcode_run(const char *const *words, const char *output) {
  Strings arguments = {0};
  Error error;
  while (*words)
    strings_add(&arguments, *words++);
  assert_int_equal(process_run(&(Command){.arguments = &arguments, .output = output}, &error), 0);
  strings_free(&arguments);
}

static inline LLVMModuleRef bitcode_read(LLVMContextRef context, const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  assert_false(LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message));
  assert_false(LLVMParseBitcodeInContext2(context, buffer, &module));
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

/* The module that the front end makes of `source`, by way of the file `output`. */
static inline LLVMModuleRef bitcode_compile(LLVMContextRef context, const char *source,
                                            const char *output) {
  static const char clang[] = BYWAY_LLVM_BIN "/clang";
  bitcode_run((const char *[]){clang, "-c", "-emit-llvm", "-w", "-gline-tables-only", "-Xclang",
                               "-disable-O0-optnone", source, "-o", output, NULL},
              NULL);
  return bitcode_read(context, output);
}
