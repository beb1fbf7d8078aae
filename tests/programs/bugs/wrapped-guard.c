/* The sum that guards a copy wraps. */
/* solved: bytes, from input bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t offset, length;
  static volatile uint8_t page[900];
  if (size < 12 || memcmp(data, "COPY", 4)) return 0;
  memcpy(&offset, data + 4, 4), memcpy(&length, data + 8, 4);
  offset ^= 0x1234abcd, length ^= 0x7e57f00d;
  if (length > 1 << 20 || (CORRECT ? (uint64_t)offset + length : offset + length) > sizeof page) return 0;
  if (length) page[offset] = 1;
  return 0;
}
