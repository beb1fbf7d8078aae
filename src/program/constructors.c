/* A target machine made through LLVM's C API writes constructors to .ctors, which neither lld nor
 * a current libc looks at. So the tables are put in .init_array and .fini_array by hand. */
#include "program/internal.h"

enum { DEFAULT_PRIORITY = 65535 };

static void add_entry(LLVMModuleRef module, const char *array, LLVMValueRef entry) {
  LLVMValueRef function = LLVMGetAggregateElement(entry, 1);
  if (LLVMIsNull(function))
    return;
  unsigned priority = (unsigned)LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0));
  char *section =
      priority == DEFAULT_PRIORITY ? text_copy(array) : text_format("%s.%05u", array, priority);
  LLVMValueRef pointer = LLVMAddGlobal(module, LLVMTypeOf(function), "");
  LLVMSetInitializer(pointer, function);
  LLVMSetLinkage(pointer, LLVMPrivateLinkage);
  LLVMSetAlignment(pointer, sizeof(void *));
  LLVMSetSection(pointer, section);
  free(section);
}

static void move_table(LLVMModuleRef module, const char *name, const char *array) {
  LLVMValueRef table = LLVMGetNamedGlobal(module, name);
  if (!table)
    return;
  uint64_t count = LLVMGetArrayLength2(LLVMGlobalGetValueType(table));
  for (unsigned index = 0; index < count; index++)
    add_entry(module, array, LLVMGetAggregateElement(LLVMGetInitializer(table), index));
  LLVMDeleteGlobal(table);
}

void constructors_place(LLVMModuleRef module) {
  move_table(module, "llvm.global_ctors", ".init_array");
  move_table(module, "llvm.global_dtors", ".fini_array");
}
