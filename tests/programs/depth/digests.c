/* Two records in the right order, each followed by a 32-byte digest. memcmp checks the first,
 * and a loop the second. */
#include "input.h"

enum { DIGEST_SIZE = 32, TEXT_SIZE = 12 };

static void digest(const uint8_t *bytes, size_t count, uint8_t *out) {
  uint32_t state[8] = {1, 2, 3, 5, 8, 13, 21, 34};
  for (size_t i = 0; i < count + 16; i++) {
    uint32_t word = (state[i % 8] ^ (i < count ? bytes[i] : 0x80)) * 0x9e3779b1;
    state[(i + 1) % 8] += word << 13 | word >> 19;
  }
  memcpy(out, state, sizeof state);
}

static int is_intact(const uint8_t *record) {
  uint8_t computed[DIGEST_SIZE];
  digest(record, TEXT_SIZE, computed);
  return memcmp(computed, record + TEXT_SIZE, DIGEST_SIZE) == 0;
}

static int is_intact_by_bytes(const uint8_t *record) {
  uint8_t computed[DIGEST_SIZE];
  digest(record, TEXT_SIZE, computed);
  for (int i = 0; i < DIGEST_SIZE; i++)
    if (computed[i] != record[TEXT_SIZE + i])
      return 0;
  return 1;
}

int main(int argc, char **argv) {
  read_input(argv);
  int opened = 0;
  for (size_t at = 0; size - at >= TEXT_SIZE + DIGEST_SIZE; at += TEXT_SIZE + DIGEST_SIZE) {
    const uint8_t *record = input + at;
    if (!opened && !is_intact(record))
      return refuse("wrong digest");
    if (opened && !is_intact_by_bytes(record))
      return refuse("wrong digest");
    if (memcmp(record, "open", 4) == 0 && record[4] == 7)
      opened = 1;
    else if (opened && memcmp(record, "shut", 4) == 0 && record[5] + record[6] == 300)
      return 42;
  }
  return 0;
}
