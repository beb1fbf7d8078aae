/* A name of letters is copied to a buffer of 3,000 bytes, with no check. */
/* solved: index 3,000 of 3,000 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile char name[3000];
  size_t length = 0;
  if (size < 4 || memcmp(data, "let ", 4)) return 0;
  for (size_t i = 4; i < size && data[i] >= 'a' && data[i] <= 'z'; i++)
    if (!CORRECT || length < sizeof name) name[length++] = data[i];
  return 0;
}
