/* After its one hard test, it branches on the input more often than a trace can hold. */
#include <stdint.h>
#include <string.h>

volatile unsigned matches;

void inside(void) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 6)
    return 0;
  int is_open = memcmp(data, "sesame", 6) == 0 ? 1 : 0;
  for (unsigned i = 0; i < 200000; i++)
    if (data[i % 6] + i == 77777)
      matches++;
  if (is_open)
    inside();
  return 0;
}
