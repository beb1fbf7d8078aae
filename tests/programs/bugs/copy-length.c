/* A length is checked without the three bytes that come before the copy. */
/* solved: 2,898 bytes at offset 3 of 2,900 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint16_t length;
  if (size < 6 || memcmp(data, "NAME", 4)) return 0;
  memcpy(&length, data + 4, 2);
  length ^= 0x5a5a;
  if (length > (CORRECT ? 2897 : 2900) || length > size - 6) return 0;
  uint8_t *volatile name = malloc(2900);
  memcpy(name + 3, data + 6, length);
  free(name);
  return 0;
}
