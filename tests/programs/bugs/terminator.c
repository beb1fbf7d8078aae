/* A field of exactly 777 bytes leaves its copy without a terminator. */
/* solved: 778 bytes at offset 0 of 777 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 5 || memcmp(data, "title", 5) || size - 5 > 777 - CORRECT) return 0;
  char *copy = calloc(777, 1);
  memcpy(copy, data + 5, size - 5);
  volatile size_t length = strlen(copy);
  (void)length;
  free(copy);
  return 0;
}
