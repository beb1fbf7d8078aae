/* bench-confine FOLDER COMMAND...: runs a command that may write only in FOLDER. The judges use it
 * for options that a search has chosen, which may name files to write and programs to run. */
#include "base/confine.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  enum { CANNOT_RUN = 126 };
  if (argc < 3) {
    fputs("usage: bench-confine FOLDER COMMAND...\n", stderr);
    return 2;
  }
  Error error;
  int rules = confine_check(&error) ? confine_make_rules(argv[1], &(Strings){0}, &error) : -1;
  if (rules >= 0 && confine_enter(rules))
    execvp(argv[2], argv + 2);
  if (rules >= 0)
    error_system(&error, "cannot run '%s'", argv[2]);
  error_print(&error, "bench-confine");
  return CANNOT_RUN;
}
