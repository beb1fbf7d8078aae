/* Divides by zero only when two fields meet, which no branch asks for. */
#include <stdint.h>
#include <string.h>

static volatile uint32_t sink;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t fields[2];
  if (size < sizeof fields)
    return 0;
  memcpy(fields, data, sizeof fields);
  if (fields[0] >> 12 == 0xa1a12 || fields[1] >> 12 == 0xb0057)
    sink = 1000 / ((fields[0] >> 12 ^ 0xa1a12) | (fields[1] >> 12 ^ 0xb0057));
  return 0;
}
