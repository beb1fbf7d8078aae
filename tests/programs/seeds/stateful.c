/* One branch is taken only after earlier runs in the same process. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int runs;
  if (++runs == 50)
    abort();
  if (runs > 20)
    puts("warm");
  if (size > 0 && data[0] == 'x')
    puts("x");
  return 0;
}
