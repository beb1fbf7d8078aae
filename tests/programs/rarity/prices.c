/* Each "bits" gives the exact price of the true side of the one branch on its line. */
#include <ctype.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static volatile int hits;

static void keyword(const uint8_t *data, size_t size) {
  if (size < 6)
    return;
  if (memcmp(data + 1, "MAGIC", 5) == 0) hits++; /* bits: 48 */
}

static void classes(const uint8_t *data, size_t size) {
  if (size < 4)
    return;
  if (data[1] < 64) hits++; /* bits: 10 */
  if (isdigit(data[2])) hits++; /* bits: 12.678 */
  if (data[3] & 16) hits++; /* bits: 9 */
}

/* 4,096 bytes are 6 bits beyond the usual 64. */
static void far(const uint8_t *data, size_t size) {
  if (size < 4096)
    return;
  if (memcmp(data + 3000, "Zq", 2) == 0) hits++; /* bits: 30 */
}

static void nested(const uint8_t *data, size_t size) {
  size_t depth = 0;
  while (depth < size && data[depth] == '(')
    depth++;
  if (depth >= 40) hits++; /* bits: 320 */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int is_ready;
  if (!is_ready) /* only a fresh process takes this */
    is_ready = 1;
  if (!size)
    return 0;
  if (data[0] == 'k')
    keyword(data, size);
  if (data[0] == 'c')
    classes(data, size);
  if (data[0] == 'f')
    far(data, size);
  nested(data, size);
  return 0;
}
