/* The tables of names among a program's constants: arrays of texts, or of structs with a text in
 * the same field. A perfect hash picks one entry and compares only that, so the rest never show. */
#pragma once

#include "base/vec.h"

#include <llvm-c/Core.h>

typedef struct {
  Bytes names; /* each ended by a NUL */
} NameTable;

typedef Vec(NameTable) NameTables;

NameTables name_tables_find(LLVMModuleRef module);
void name_tables_free(NameTables *tables);
