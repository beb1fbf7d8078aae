/* The test of c is what a patch adds. Right: it counts, however the patch names its folders. */
#include <stdio.h>
int main(void) {
  int c = getchar();
  if (c == 120) puts("x");
}
