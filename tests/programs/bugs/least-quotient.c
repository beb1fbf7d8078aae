/* A divisor is checked for zero, but the least number divided by -1 does not fit. */
/* solved: -2,147,483,648 divided by -1, from input bytes 4 to 11 */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int32_t total, parts;
  if (size < 12 || memcmp(data, "PART", 4)) return 0;
  memcpy(&total, data + 4, 4), memcpy(&parts, data + 8, 4);
  total ^= 0x2468ace, parts ^= 0x13579bd;
  if (!parts || (CORRECT && parts == -1)) return 0;
  volatile int32_t each = total / parts;
  (void)each;
  return 0;
}
