#include "instrument/name_tables.h"

#include "instrument/literals.h"

enum {
  FEWEST_NAMES = 4,
  NAME_LIMIT = 64, /* bytes; a longer text is a message */
  FIELD_LIMIT = 8, /* of a struct, that are looked at */
};

/* The name that a constant points at or holds; its size is 0 if there is none. */
static const char *name_in(LLVMValueRef value, size_t *size) {
  const char *text = literal_text(value);
  size_t room = NAME_LIMIT;
  if (!text && LLVMIsAConstantDataSequential(value) && LLVMIsConstantString(value))
    text = LLVMGetAsString(value, &room);
  *size = text ? strnlen(text, room) : 0;
  for (size_t i = 0; i < *size; i++)
    if (text[i] <= ' ' || text[i] > '~' || *size >= NAME_LIMIT)
      *size = 0;
  return text;
}

/* Where an array ends in zeros, clang makes it a struct of its elements and the rest. */
static void add_column(LLVMValueRef rows, unsigned field, NameTable *table, size_t *count) {
  for (int i = 0; i < LLVMGetNumOperands(rows); i++) {
    LLVMValueRef value = LLVMGetOperand(rows, (unsigned)i);
    if (LLVMIsAConstantArray(value)) {
      add_column(value, field, table, count);
      continue;
    }
    bool is_struct = LLVMIsAConstantStruct(value);
    if (field >= (is_struct ? (unsigned)LLVMGetNumOperands(value) : 1))
      continue;
    size_t size;
    const char *name = name_in(is_struct ? LLVMGetOperand(value, field) : value, &size);
    if (!size)
      continue;
    vec_append(&table->names, name, size);
    vec_push(&table->names, 0);
    ++*count;
  }
}

NameTables name_tables_find(LLVMModuleRef module) {
  NameTables tables = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    LLVMValueRef rows = LLVMGetInitializer(global);
    if (!rows || !(LLVMIsAConstantArray(rows) || LLVMIsAConstantStruct(rows)))
      continue;
    for (unsigned field = 0; field < FIELD_LIMIT; field++) {
      NameTable table = {0};
      size_t count = 0;
      add_column(rows, field, &table, &count);
      if (count >= FEWEST_NAMES)
        vec_push(&tables, table);
      else
        vec_free(&table.names);
    }
  }
  return tables;
}

void name_tables_free(NameTables *tables) {
  vec_each (table, tables)
    vec_free(&table->names);
  vec_free(tables);
}
