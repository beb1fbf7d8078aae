/* A fuzzer, like the build with sanitizers, runs from byway's cache. But a program may go by its
 * own name, or look for data beside itself, so it is shown the path of the user's executable. */
#include "program/shims/shim.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

extern char name[] __asm__(SHIM_NAME_SYMBOL) __attribute__((weak));

/* libFuzzer has this, and so has AFL++'s driver for a harness. */
int LLVMFuzzerRunDriver(void) __attribute__((weak));

/* It runs before the program's own constructors, and glibc hands it main's arguments. */
__attribute__((constructor(101))) static void take_name(int argc, char **argv) {
  if (!name)
    return;
  program_invocation_name = name;
  program_invocation_short_name = basename(name);
  if (argc && !LLVMFuzzerRunDriver)
    argv[0] = name;
}

/* The harness and the fuzzer may both keep their list, so neither is ever freed. */
static char **with_first(char **arguments, int count, char *first) {
  char **copy = calloc((size_t)count + 2, sizeof *copy);
  if (!copy)
    return arguments;
  memcpy(copy, arguments, (size_t)count * sizeof *copy);
  copy[0] = first;
  return copy;
}

/* libFuzzer gets its own argv[0] back, as it starts itself again by that for -fork and -jobs. */
SHIM(int, LLVMFuzzerInitialize, int *argc, char ***argv) {
  if (!__real_LLVMFuzzerInitialize)
    return 0;
  if (!name)
    return __real_LLVMFuzzerInitialize(argc, argv);
  char *own = **argv;
  *argv = with_first(*argv, *argc, name);
  int result = __real_LLVMFuzzerInitialize(argc, argv);
  *argv = with_first(*argv, *argc, own);
  return result;
}
