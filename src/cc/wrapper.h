/* One run of the compiler wrapper. The native compiler gets the user's arguments as they were
 * written, so its diagnostics, dependency files and exit status are its own. */
#pragma once

#include "base/memory_file.h"
#include "cc/twin.h"
#include "record/arguments.h"

#include <sys/types.h>

typedef struct {
  const char *name;   /* of this command */
  Strings compiler;   /* the native one, with any launcher before it */
  bool is_own_clang;  /* BYWAY_CC names no other */
  char *const *words; /* the user's arguments; they end with NULL */
  Strings before;     /* arguments of byway's to go before those, and after */
  Strings after;
  Arguments arguments;
  MemoryFile input;      /* standard input, if it is a source: two programs must read it */
  MemoryFile response;   /* all the arguments, if some came through a pipe */
  Strings response_word; /* which then is all of `words` */
  Twin twin;
} Wrapper;

/* Whatever the result, call wrapper_close after. */
bool wrapper_open(Wrapper *wrapper, char *const *words, bool cxx, Error *error);
void wrapper_close(Wrapper *wrapper);

/* Starts the native compiler, and returns its id or -1. */
pid_t wrapper_start_compiler(const Wrapper *wrapper, Error *error);

/* Replaces this process by the native compiler. Returns -1, if at all. */
int wrapper_become_compiler(const Wrapper *wrapper, Error *error);

/* Adds the frame of one source to `frames`. */
bool wrapper_record(const Wrapper *wrapper, const Source *source, Bytes *frames, Error *error);

/* Says that a source which compiled has no record, and why. The build goes on. */
void wrapper_warn_unrecorded(const Wrapper *wrapper, const char *path, const Error *cause);

/* These return the compiler's exit status, or -1. */
int compile_objects(Wrapper *wrapper, Error *error);
int link_program(Wrapper *wrapper, Error *error);
