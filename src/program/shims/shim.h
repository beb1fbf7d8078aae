/* Shims are linked into users' programs, and need only libc. Both halves of one are weak: the tool
 * wraps only some names in any one link, and a program's own wrapper of the same name holds. */
#pragma once

#include "abi/shims.h"

/* Declares __real_NAME, and starts the definition of __wrap_NAME. */
#define SHIM(Result, name, ...)                                                                    \
  __attribute__((weak)) Result __real_##name(__VA_ARGS__);                                         \
  __attribute__((weak)) Result __wrap_##name(__VA_ARGS__)
