/* What a unit's text says about inlining, which clang's -O0 front end does not pass on. */
#pragma once

#include "base/map.h"
#include "record/record.h"

#include <llvm-c/Types.h>

typedef struct {
  Map noinline; /* the words of declarations that say so, by their hashes */
  /* C's inline definitions, which yield no code unless they are inlined. A program whose link took
   * no other definition of them links only if every call is inlined again. */
  Strings inline_only;
} Inlining;

Inlining inlining_scan(const Bytes *text, bool is_c);
void inlining_free(Inlining *inlining);

typedef bool Compiler(const void *context, const Record *record, const Bytes *text, Bytes *output,
                      Error *error);

/* Compiles `text` so that its inline definitions are emitted too. */
bool inlining_compile(const Inlining *inlining, Compiler *compile, const void *context,
                      const Record *record, Bytes *text, Bytes *output, Error *error);

/* Lets those definitions yield to any other, and leaves noinline only where the user wrote it. */
void inlining_apply(const Inlining *inlining, LLVMModuleRef module);
