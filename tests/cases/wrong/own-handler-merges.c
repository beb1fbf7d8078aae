/* Two crashes behind the program's own signal handler. Right: two findings, BUG1 and BUG2. */
#include <signal.h>
#include <string.h>
#include <unistd.h>
static void oops(int s) { write(2, "internal error\n", 15); signal(s, SIG_DFL); raise(s); }
int main(void) {
  char b[16] = {0};
  signal(SIGSEGV, oops);
  read(0, b, 15);
  if (!memcmp(b, "BUG1", 4)) *(volatile int *)0 = 1;
  if (!memcmp(b, "BUG2", 4)) *(volatile int *)8 = 2;
}
