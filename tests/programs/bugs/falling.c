/* Output is written from the end of a buffer backwards, with no check of its start. */
/* solved: index -1 of 900 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  volatile char *start = malloc(900), *out = start + 900;
  for (size_t i = 0; i + 2 <= size && data[i] == '<' && data[i + 1] == '-'; i += 2)
    if (!CORRECT || out > start) *--out = 1;
  free((void *)start);
  return 0;
}
