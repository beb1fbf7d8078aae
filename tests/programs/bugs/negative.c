/* A number in text is checked from above only; the sum is negative for a few values. */
/* solved: index -1 of 1,048,576 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char text[32] = {0};
  memcpy(text, data, size < 31 ? size : 31);
  if (strncmp(text, "year ", 5)) return 0;
  long year = strtol(text + 5, NULL, 10);
  if (year < 0 || year > 4000000) return 0;
  volatile uint8_t *seen = malloc(1 << 20);
  seen[(year * 7 + 11) % 1000003 - !CORRECT] = 1;
  free((void *)seen);
  return 0;
}
