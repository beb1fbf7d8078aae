/* Puts the shims (see abi/shims.h) into a link. */
#include "program/internal.h"

#include "abi/shims.h"
#include "base/file.h"

/* A program may have a getline of its own, which is nothing like libc's. */
static bool is_left_to_libc(const Program *program, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  if ((function && !LLVMIsDeclaration(function)) || LLVMGetNamedGlobal(program->module, name) ||
      LLVMGetNamedGlobalAlias(program->module, name, strlen(name)))
    return false;
  vec_each (file, &program->outside.files)
    if (map_find(&file->functions, symbol_key(name)))
      return false;
  vec_each (image, &program->images)
    if (strings_contain(&image->wraps, name))
      return false;
  return true;
}

void shims_add_to_link(const Program *program, Strings *command) {
#define NAME(name) #name,
  static const char *const readers[] = {SHIM_READERS(NAME)};
  static const char *const makers[] = {SHIM_TEMPORARY_MAKERS(NAME)};
  char *archive = file_in_installation("lib/byway/libbyway-shims.a");
  /* Taken whole, as a wrapper of a weak symbol would not bring its member in. */
  strings_add(command, "-Wl,--whole-archive");
  strings_add(command, archive);
  strings_add(command, "-Wl,--no-whole-archive");
  free(archive);
  for (size_t i = 0; i < COUNT_OF(readers) && !program_is_harness(program); i++)
    if (is_left_to_libc(program, readers[i]))
      strings_add_format(command, "-Wl,--wrap=%s", readers[i]);
  for (size_t i = 0; i < COUNT_OF(makers); i++)
    if (is_left_to_libc(program, makers[i]))
      strings_add_format(command, "-Wl,--wrap=%s", makers[i]);
}

bool shims_add_name(const char *name, MemoryFile *file, Strings *command, Error *error) {
  Text assembly = {0};
  text_add(&assembly, ".data\n.globl " SHIM_NAME_SYMBOL "\n" SHIM_NAME_SYMBOL ": .byte ");
  for (const char *letter = name; *letter; letter++)
    text_add(&assembly, "%u,", (unsigned char)*letter);
  text_add(&assembly, "0\n.section .note.GNU-stack,\"\",%%progbits\n");
  bool ok = memory_file_new(file, assembly.items, assembly.count, error);
  strings_add_split(command, "-Wl,--wrap=LLVMFuzzerInitialize -x assembler", " ");
  strings_add(command, file->path);
  strings_add_split(command, "-x none", " ");
  vec_free(&assembly);
  return ok;
}
