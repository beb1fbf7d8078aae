/* Room for 700 records, and no check of their number. */
/* solved: index 700 of 700 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile uint8_t points[700];
  size_t count = 0;
  for (size_t i = 0; i + 4 <= size && !memcmp(data + i, "pt", 2) && data[i + 3] == ';'; i += 4)
    if (!CORRECT || count < sizeof points) points[count++] = data[i + 2];
  return 0;
}
