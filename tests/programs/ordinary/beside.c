/* A harness that finds a file beside itself, as OSS-Fuzz asks, and dies without it. */
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  char path[4096];
  snprintf(path, sizeof path, "%s/beside.data", dirname(strdup((*argv)[0])));
  if (!fopen(path, "r")) {
    perror(path);
    exit(1);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size > 2 && data[0] == 'a' && data[1] == 'b')
    puts("ab");
  return 0;
}
