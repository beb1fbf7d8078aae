/* Builds a program for a fuzzer, from the text in its records.
 *
 * Unlike a variant, it does not come from byway's bitcode: sanitizers work in the front end, and
 * AFL++'s compiler may be built on another LLVM. */
#pragma once

#include "program/program.h"

typedef enum {
  FUZZER_AFL,
  FUZZER_CMPLOG, /* for afl-fuzz -c; it can be the main executable too, at some cost in speed */
  FUZZER_LIBFUZZER,
  FUZZER_REPLAY, /* no fuzzer, but sanitizers: it runs by itself, or as abi/replay.h says */
} FuzzerKind;

typedef struct {
  FuzzerKind kind;
  const char *sanitizers; /* as after -fsanitize=; NULL for none */
  /* Whether to add each of program_labels (see labelled.h); only kept ones count. NULL for none. */
  const bool *labels;
  /* It will have a name and a place of its own. Any other build takes the program's for argv[0]. */
  bool is_for_user;
} FuzzerBuild;

/* Tells in a moment whether the compiler and its runtimes are there. */
bool fuzzer_check_tools(const FuzzerBuild *build, Error *error);

/* Returns the executable's path in the cache, where it stays at least until the program is closed.
 * For AFL++ a harness gets the persistent driver; libFuzzer takes only a harness. */
const char *fuzzer_build(Program *program, const FuzzerBuild *build, Error *error);

/* Without -t, afl-fuzz refuses a seed slower than the first. It takes no -t below the second. */
enum { AFL_TIMEOUT_MS = 1000, AFL_LEAST_TIMEOUT_MS = 5 };

/* The absolute path of one of AFL++'s programs, in AFL_PATH or else in PATH; NULL if it is in
 * neither. The caller frees it. */
char *fuzzer_find_afl(const char *name);
