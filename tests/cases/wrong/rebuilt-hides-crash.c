/* "OLD!" crashes; with -DFIXED, "NEW!" does, at the same line. Right: after the rebuild the old
 * crash is fixed, and does not hide the new one. */
#include <stdio.h>
#include <string.h>
static int one = 1;
int main(void) {
  char b[8] = {0};
  fread(b, 1, 7, stdin);
  int *p = &one;
#ifndef FIXED
  if (!memcmp(b, "OLD!", 4)) p = 0;
#else
  if (!memcmp(b, "NEW!", 4)) p = 0;
#endif
  return *(volatile int *)p - 1;
}
