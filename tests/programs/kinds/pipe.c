/* The input goes down a pipe behind a header of the program's own, and comes back by readv. */
#include "../depth/input.h"

#include <sys/uio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int ends[2];
  char greeting[3], verb[6];
  uint64_t ticket = 0;
  read_input(argv);
  if (pipe(ends) != 0)
    return 2;
  writev(ends[1], (struct iovec[]){{"hi\n", 3}, {input, size}}, 2);
  close(ends[1]);
  ssize_t got = readv(ends[0], (struct iovec[]){{greeting, 3}, {verb, 6}, {&ticket, 8}}, 3);
  close(ends[0]);
  return got == 17 && memcmp(verb, "RENAME", 6) == 0 && ticket * 5 == 0x1122334455667788 ? 42 : 0;
}
