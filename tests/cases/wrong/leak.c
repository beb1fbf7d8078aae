/* Each run leaks a megabyte, so a long-lived process reaches the memory limit. Right: no crash. */
#include <stdint.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  static char *volatile p;
  p = malloc(1 << 20);
  p[0] = 1;
  return n > 4 && d[0] == 'G' ? -1 : 0;
}
