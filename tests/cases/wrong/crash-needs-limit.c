/* It crashes only when malloc fails. Right: the report says so, and its command repeats it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  unsigned char h[8]; unsigned size;
  if (fread(h, 1, 8, stdin) != 8 || memcmp(h, "IMG1", 4)) return 1;
  memcpy(&size, h + 4, 4);
  char *pixels = malloc(size);
  if (size) pixels[0] = 0;
  size_t got = fread(pixels, 1, size, stdin);
  free(pixels);
  return got != size;
}
