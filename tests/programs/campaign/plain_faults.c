/* Faults that crash with sanitizers and without. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int *volatile nowhere;
static volatile int depth;

__attribute__((noinline)) static void store(void) {
  *nowhere = 1;
}

__attribute__((noinline)) static void give_up(void) {
  abort();
}

__attribute__((noinline)) static void descend(void) {
  if (++depth)
    descend();
  depth--;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && data[0] == 'N')
    store();
  if (size && data[0] == 'A')
    give_up();
  if (size && data[0] == 'R')
    descend();
  return 0;
}
