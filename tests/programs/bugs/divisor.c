/* A divisor that is zero for one relation between two fields. */
/* solved: 1,000,000 divided by 0 */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t rate, offset;
  if (size < 12 || memcmp(data, "RATE", 4)) return 0;
  memcpy(&rate, data + 4, 4), memcpy(&offset, data + 8, 4);
  if (rate < 8000 || rate > 96000 || offset < 1000) return 0;
  if (CORRECT && rate * 37 + 12345 == offset) return 0;
  volatile uint32_t period = 1000000 / (rate * 37 - offset + 12345);
  (void)period;
  return 0;
}
