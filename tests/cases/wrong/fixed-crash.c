/* "X" crashes, unless it is built with -DFIXED. Right: the crash is then fixed, and fails nothing. */
#include <stdio.h>
int main(void) {
  if (getchar() == 'X') {
#ifndef FIXED
    *(volatile int *)0 = 1;
#endif
    puts("x");
  }
  return 0;
}
