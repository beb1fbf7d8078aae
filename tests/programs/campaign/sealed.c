/* Has a branch that no solver can take: the input must start with a password that is known only by
 * its hash. The harness's own mutator knows it. Inputs that start with 'R' are rejected. */
#include <stdint.h>
#include <string.h>

static volatile int sink;

static uint64_t hash(const char *text) {
  uint64_t value = 0;
  for (int i = 0; i < 12 * 8; i++) {
    value = (value + (uint8_t)text[i % 12]) * 0x9e3779b97f4a7c15;
    value ^= value >> 29;
  }
  return value;
}

__attribute__((noinline)) static void unsealed(void) {
  sink++;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
  if (seed % 4 || limit < 12)
    return LLVMFuzzerMutate(data, size, limit);
  for (int i = 0; i < 12; i++)
    data[i] = (uint8_t)("nodmrdr`ld  "[i] + 1);
  return 12;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && data[0] == 'R')
    return -1;
  if (size >= 12 && hash((const char *)data) == 0x168b7f0e9ed26996)
    unsealed();
  if (size >= 12 && hash((const char *)data) < 1000) /* with a boundary that stays uncovered */
    sink--;
  return 0;
}
