/* Ends in every way, by the first byte of standard input. Tests find lines by their comments. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf escape;
static volatile int sink, *volatile nowhere;

static void leave(int how) {
  if (how == 'e')
    exit(3);
  if (how == 'j')
    longjmp(escape, 1);
}

static int nest(const char *text) {
  if (*text == '(')
    return 1 + nest(text + 1);
  return 0;
}

int main(void) {
  static char text[16];
  fread(text, 1, sizeof text - 1, stdin);
  if (setjmp(escape)) {
    sink = 1; /* landed */
    return 0;
  }
  if (text[0] == 'c') {
    sink = 2; /* before the crash */
    *nowhere = 0;
    sink = 3; /* after the crash */
  }
  while (text[0] == 'h')
    sink = 4; /* spinning */
  leave(text[0]);
  sink = nest(text); /* stayed */
  return 0;
}
