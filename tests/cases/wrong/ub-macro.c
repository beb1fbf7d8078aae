/* Harmless undefined behaviour in a macro that is used three times. Right: one finding, marked as
 * one that even the empty input has. */
#include <stdio.h>
#define BASE (sizeof(long) < sizeof(void *) ? pool : (char *)0) /* as obstack does */
#define ALIGN(p) (BASE + ((((p) - BASE) + 7) & ~7L))
static char pool[64];
int main(void) {
  char *volatile a = ALIGN(pool + 1);
  char *volatile b = ALIGN(pool + 9);
  char *volatile c = ALIGN(pool + 17);
  if (getchar() == 'A') puts("A");
  return a == b || b == c;
}
