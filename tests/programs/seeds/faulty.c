/* A harness that misbehaves in one way for each first word. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int *volatile nowhere;
static void *volatile leaked;

static int dive(int depth) {
  volatile char room[256] = {0};
  return dive(depth + 1) + room[depth & 255];
}

__attribute__((noinline)) static void spin(void) {
  for (;;) {
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 5)
    return 0;
  if (memcmp(data, "null", 4) == 0) {
    if (data[4] == '1')
      puts("by one way");
    *nowhere = 1;
  }
  assert(memcmp(data, "fail", 4) != 0);
  if (memcmp(data, "dive", 4) == 0)
    dive(0);
  if (memcmp(data, "spin", 4) == 0)
    spin();
  if (memcmp(data, "exit", 4) == 0)
    exit(3);
  if (memcmp(data, "leak", 4) == 0 && (leaked = malloc(8 << 20)))
    memset(leaked, 1, 8 << 20);
  if (memcmp(data, "talk", 4) == 0)
    for (int i = 0; i < 20000; i++)
      puts("a flood of output, a flood of output, a flood of output");
  if (memcmp(data, "nope", 4) == 0)
    return -1;
  if (memcmp(data, "last", 4) == 0)
    puts("still here");
  return 0;
}
