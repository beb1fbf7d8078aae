/* Short inputs never come to the prelude, and long ones have another. */
#include "work.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  if (!data || size < 2)
    return 0;
  int rounds = 1;
  if (28 <= size)
    rounds++;
  build_table();
  for (int i = 0; i < rounds; i++)
    work(data, size, rounds == 1 && size > 9);
  free_table();
  return 0;
}
