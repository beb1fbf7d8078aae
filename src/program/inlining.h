/* What a unit's text says about inlining, which clang's -O0 front end does not pass on. */
#pragma once

#include "base/map.h"
#include "base/text.h"

#include <llvm-c/Types.h>

typedef struct {
  Map noinline; /* the words of declarations that say so, by their hashes */
  /* C's inline definitions, which yield no code unless they are inlined. A program that never
   * defines them otherwise links only when optimised. */
  Strings inline_only;
} Inlining;

Inlining inlining_scan(const Bytes *text, bool is_c);
void inlining_free(Inlining *inlining);

/* Adds the declarations that make clang emit the inline definitions. */
void inlining_add_declarations(const Inlining *inlining, Bytes *text);

/* Lets those definitions yield to any other, and leaves noinline only where the user wrote it. */
void inlining_apply(const Inlining *inlining, LLVMModuleRef module);
