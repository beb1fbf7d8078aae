/* Reads the file that the first argument names. A NUL follows it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint8_t input[1024];
static size_t size;

static void read_input(char **argv) {
  FILE *file = fopen(argv[1], "rb");
  size = fread(input, 1, sizeof input - 1, file);
  fclose(file);
}

static inline int refuse(const char *reason) {
  fputs(reason, stderr);
  return 1;
}
