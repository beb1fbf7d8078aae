/* Reads each file that it is given. Its one fault does not crash without a sanitizer. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  (void)argc;
  for (char **path = argv + 1; *path; path++) {
    FILE *stream = fopen(*path, "rb");
    if (!stream)
      return 1;
    volatile char *block = malloc(5);
    if (getc(stream) == '!')
      block[5] = 0;
    free((void *)block);
    fclose(stream);
  }
  return 0;
}
