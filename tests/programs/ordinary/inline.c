/* gnulib's way with C99's inline functions: with -DLIBRARY, this is the archive member that has the
 * external copies. No optimised link takes it. */
#include <stdio.h>

#ifdef LIBRARY
#define INLINE extern inline
#else
#define INLINE inline
#endif

INLINE int twice(int x) {
  return x * 2;
}

INLINE int four_times(int x) {
  return twice(twice(x));
}

#ifndef LIBRARY
int main(void) {
  if (four_times(getchar()) == 260)
    puts("A");
  return 0;
}
#endif
