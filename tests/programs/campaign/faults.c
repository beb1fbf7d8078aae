/* Four faults behind comparisons. Only the first crashes without a sanitizer. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static volatile int sink;

static void give_up(void) {
  abort();
}

static void overflow(void) {
  volatile char *block = malloc(5);
  block[5] = 0;
  free((void *)block);
}

static void overread(const uint8_t *data, size_t size) {
  sink = data[size];
}

static void wrap_around(void) {
  sink = INT32_MAX;
  sink++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  for (size_t at = 0; at + 4 <= size && at < 8; at++) { /* so that many inputs show each */
    if (memcmp(data + at, "ABRT", 4) == 0)
      give_up();
    if (memcmp(data + at, "HEAP", 4) == 0)
      overflow();
    if (memcmp(data + at, "READ", 4) == 0)
      overread(data, size);
    if (memcmp(data + at, "WRAP", 4) == 0)
      wrap_around();
  }
  return 0;
}
