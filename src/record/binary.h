/* Reads objects, archives, executables and shared libraries. Damage makes them look empty. */
#pragma once

#include "base/error.h"

typedef struct {
  const uint8_t *data;
  size_t size;
} Binary;

/* Maps a regular file. */
bool binary_open(const char *path, Binary *binary, Error *error);
void binary_close(Binary *binary);

typedef enum {
  BINARY_OTHER,
  BINARY_SCRIPT,
  BINARY_ARCHIVE,
  BINARY_BITCODE,
  BINARY_FOREIGN, /* ELF for another kind of machine */
  BINARY_CUT,     /* ELF that ends before its table of sections does */
  BINARY_OBJECT,
  BINARY_LINKED, /* an executable or a shared library */
} BinaryKind;

BinaryKind binary_kind(Binary binary);

/* The section that holds the records; empty if there is none. */
Binary binary_records(Binary binary);

/* Whether byway-cc made this object, be it ELF or bitcode. */
bool binary_is_recorded(Binary binary);

/* The dynamic loader that an executable names, or NULL. The caller frees it. */
char *binary_interpreter(Binary binary);

/* Adds the names of the shared libraries that it needs directly. */
void binary_needed(Binary binary, Strings *names);

typedef struct {
  const char *name;
  bool is_defined, is_function;
} BinarySymbol;

/* Visits the global symbols of an object, or the dynamic ones of a linked file. */
typedef void SymbolVisitor(void *context, const BinarySymbol *symbol);
void binary_each_symbol(Binary binary, SymbolVisitor *visit, void *context);

/* Visits the members of the archive, thin or not, at `path`; of any other file, the file itself. */
typedef void MemberVisitor(void *context, Binary member);
void binary_each_member(Binary binary, const char *path, MemberVisitor *visit, void *context);
