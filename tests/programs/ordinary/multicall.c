/* Goes by its own name, as BusyBox does. Only as "mytool" does it read its input, and crash. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  if (strcmp(basename(argv[0]), "mytool") || strcmp(program_invocation_short_name, "mytool")) {
    fputs("applet not found\n", stderr);
    return 127;
  }
  if (getc(fopen(argv[1], "r")) > 'x')
    abort();
  return 0;
}
