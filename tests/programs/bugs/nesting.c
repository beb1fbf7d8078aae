/* A stack of 500 open brackets, with no check of its depth. */
/* solved: index 500 of 500 bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile uint8_t open[500];
  size_t depth = 0;
  for (size_t i = 0; i < size; i++) {
    if (data[i] == '[' && (!CORRECT || depth < sizeof open)) open[depth++] = 1;
    else if (data[i] == ']' && depth) depth--;
    else if (data[i] != ',') break;
  }
  return 0;
}
