/* A handler of SIGSEGV that gives up, jumps out, or mends the fault, by the input's first word. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char word[5];
static char *page;
static sigjmp_buf back;

static void on_fault(int number) {
  (void)number;
  if (strcmp(word, "EXIT") == 0)
    exit(1);
  if (strcmp(word, "JUMP") == 0)
    siglongjmp(back, 1);
  mprotect(page, 1, PROT_WRITE);
}

int main(void) {
  page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault}, NULL);
  if (read(STDIN_FILENO, word, 4) != 4)
    return 0;
  if (sigsetjmp(back, 1))
    exit(2);
  *(volatile char *)page = 1;
  return 0;
}
