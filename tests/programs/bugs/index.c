/* An index one past a table, for one value in a million of a scrambled field. */
/* solved: index 1,048,576 of 1,048,576 bytes, from input bytes 4 to 7 */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile uint8_t table[1 << 20];
  uint32_t key;
  if (size < 8 || memcmp(data, "SLOT", 4)) return 0;
  memcpy(&key, data + 4, 4);
  table[(key * 40503u + 977) % (sizeof table + !CORRECT)] = 1;
  return 0;
}
