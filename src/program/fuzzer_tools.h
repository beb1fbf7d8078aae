/* The compilers that build for fuzzers, and their flags. */
#pragma once

#include "program/fuzzer.h"
#include "program/internal.h"

typedef struct {
  FuzzerKind kind;
  char *compiler, *linker; /* drivers for C, and for C++ */
  Strings flags;           /* for both compiling and linking */
  Strings environment;
  bool optimises;
  uint64_t key;  /* changes with all of these */
  char *runtime; /* an archive that gives the executable its entry; may be NULL */
  uint64_t runtime_key;
  bool
      is_tuned; /* by AFL++'s variables, which may name files to read or write: nothing is reused */
} FuzzerTools;

/* Whatever the result, call fuzzer_tools_free after. */
bool fuzzer_tools_find(FuzzerTools *tools, const FuzzerBuild *build, bool optimises, Error *error);
void fuzzer_tools_free(FuzzerTools *tools);

bool fuzzer_compile(const FuzzerTools *tools, const Record *record, Bytes *text, Bytes *object,
                    Error *error);

/* The start of the command that links, to standard output. */
Strings fuzzer_link_command(const FuzzerTools *tools, bool is_harness);

/* Links an object for each of the program's units. `name` is for argv[0], and may be NULL. */
bool fuzzer_link(const Program *program, const FuzzerTools *tools, const Bytes *objects,
                 const char *name, Bytes *executable, Error *error);
