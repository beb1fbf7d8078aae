/* A command that fails frees the buffer, and leaves its pointer for a later one. */
/* solved: after their release */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  volatile uint8_t *buffer = malloc(48);
  int is_freed = 0;
  for (size_t i = 0; i + 3 <= size; i += 3) {
    if (!memcmp(data + i, "bad", 3) && !is_freed) {
      free((void *)buffer);
      is_freed = 1;
    } else if (!memcmp(data + i, "put", 3)) {
      buffer[7] = 1;
    } else break;
    if (CORRECT && is_freed) break;
  }
  if (!is_freed) free((void *)buffer);
  return 0;
}
