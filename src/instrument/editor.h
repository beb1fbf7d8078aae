/* What all instrumentation shares: a builder, and the edits that every variant needs. */
#pragma once

#include "base/map.h"
#include "sites/sites.h"

#include <llvm-c/Target.h>

typedef struct {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTargetDataRef layout;
  const Sites *sites;
  LLVMTypeRef nothing, i8, i32, i64, pointer;
  Map calls; /* how many of each kind have been given a context; see context.c */
} Editor;

/* Starts editing: hands `main` to the runtime, redirects the guest functions, gives every outcome
 * a block of its own, and drops the promises that observing a function would break. */
bool editor_open(Editor *editor, LLVMModuleRef module, const Sites *sites, Error *error);
void editor_close(Editor *editor);

/* Makes the program's calls of the external function `name` go to __byway_NAME. */
void editor_redirect(Editor *editor, const char *name);

/* Positions the builder, which takes over the source location of the instruction there. */
void editor_before(Editor *editor, LLVMValueRef instruction);
void editor_at_start(Editor *editor, LLVMBasicBlockRef block);

/* Calls the runtime's function `name`, declaring it by the types of the arguments. */
LLVMValueRef editor_call_with(Editor *editor, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count);
#define editor_call(editor, name, result, ...)                                                     \
  editor_call_with(editor, name, result, (LLVMValueRef[]){__VA_ARGS__},                            \
                   COUNT_OF(((LLVMValueRef[]){__VA_ARGS__})))

/* The runtime's thread-local variable `name`. */
LLVMValueRef editor_thread_local(Editor *editor, const char *name, LLVMTypeRef type);

static inline LLVMValueRef editor_i32(const Editor *editor, uint64_t value) {
  return LLVMConstInt(editor->i32, (uint32_t)value, false);
}

static inline LLVMValueRef editor_i64(const Editor *editor, uint64_t value) {
  return LLVMConstInt(editor->i64, value, false);
}

/* The function that a call names; NULL if it is indirect or inline assembly. */
LLVMValueRef editor_callee(LLVMValueRef call);

/* Whether a function is assembly alone, to which nothing may be added. */
bool editor_is_naked(LLVMValueRef function);

/* messages.c: has the program tell the runtime when it issues a message of failure. */
void editor_mark_messages(Editor *editor);
