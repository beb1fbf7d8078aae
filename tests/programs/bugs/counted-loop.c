/* A count may be one more than the array that its loop fills. */
/* solved: 4 bytes at offset 5,200 of 5,200 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint16_t count;
  if (size < 6 || memcmp(data, "LIST", 4)) return 0;
  memcpy(&count, data + 4, 2);
  count ^= 0x3c3c;
  if (count > 1300 + !CORRECT) return 0;
  volatile uint32_t *items = malloc(1300 * sizeof *items);
  for (unsigned i = 0; i < count; i++) items[i] = i;
  free((void *)items);
  return 0;
}
