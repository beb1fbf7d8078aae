/* A confined program cannot write to /tmp, where many make their temporary files whatever TMPDIR
 * says. Those are made in the working directory instead, which is the scratch one. */
#include "program/shims/shim.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool was_refused(void) {
  return errno == EACCES && getenv(SHIM_CONFINED_VARIABLE);
}

/* After a failure: whether there is another place to try. The name then loses its folder, and has
 * its Xs back. */
static bool move_here(char *name, int suffix_size) {
  static const char blanks[6] = {'X', 'X', 'X', 'X', 'X', 'X'};
  const char *slash = strrchr(name, '/');
  if (!slash || !was_refused())
    return false;
  memmove(name, slash + 1, strlen(slash + 1) + 1);
  memcpy(name + strlen(name) - suffix_size - sizeof blanks, blanks, sizeof blanks);
  return true;
}

#define UNWRAP(...) __VA_ARGS__

/* A function that makes a file by the pattern in `name`, and its twin for large files. */
#define MAKER(function, parameters, arguments, suffix_size)                                        \
  SHIM(int, function, UNWRAP parameters) {                                                         \
    int made = __real_##function arguments;                                                        \
    return made < 0 && move_here(name, suffix_size) ? __real_##function arguments : made;          \
  }
#define MAKERS(function, ...) MAKER(function, __VA_ARGS__) MAKER(function##64, __VA_ARGS__)

/* clang-format off */
MAKERS(mkstemp, (char *name), (name), 0)
MAKERS(mkostemp, (char *name, int flags), (name, flags), 0)
MAKERS(mkstemps, (char *name, int suffix), (name, suffix), suffix)
MAKERS(mkostemps, (char *name, int suffix, int flags), (name, suffix, flags), suffix)
/* clang-format on */

SHIM(char *, mkdtemp, char *name) {
  return __real_mkdtemp(name) ?: move_here(name, 0) ? __real_mkdtemp(name) : NULL;
}

static FILE *open_nameless(void) {
  char name[] = "tmpfXXXXXX";
  int descriptor = was_refused() ? mkostemps(name, 0, 0) : -1;
  if (descriptor < 0)
    return NULL;
  unlink(name);
  return fdopen(descriptor, "w+b");
}

SHIM(FILE *, tmpfile, void) {
  return __real_tmpfile() ?: open_nameless();
}

SHIM(FILE *, tmpfile64, void) {
  return __real_tmpfile64() ?: open_nameless();
}
