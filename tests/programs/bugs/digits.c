/* A number that the program reads digit by digit may be one too great. */
/* solved: 8 bytes at offset 344,000 of 344,000 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile uint64_t slots[43000];
  size_t number = 0, i = 5;
  if (size < 6 || memcmp(data, "slot ", 5)) return 0;
  for (; i < size && i < 14 && data[i] >= '0' && data[i] <= '9'; i++) number = number * 10 + (data[i] - '0');
  if (number + CORRECT <= 43000) slots[number] = 1;
  return 0;
}
