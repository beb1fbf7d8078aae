/* An offset may lie just past the input, when a scrambled field says so. */
/* solved: index */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t field;
  if (size < 16 || memcmp(data, "TOC!", 4)) return 0;
  memcpy(&field, data + 4, 4);
  uint32_t offset = (field >> 12 | field << 20) % (uint32_t)(size * 100000 + !CORRECT) / 100000;
  volatile uint8_t entry = data[offset];
  (void)entry;
  return 0;
}
