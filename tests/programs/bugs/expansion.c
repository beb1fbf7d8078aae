/* The output has room for five times the input and some, but one byte expands to six. */
/* solved: copies of input */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  volatile char *out = malloc(CORRECT ? size * 6 : size * 5 + 200);
  size_t made = 0;
  for (size_t i = 0; i < size; i++)
    for (int n = data[i] == '"' ? 6 : data[i] == '&' ? 5 : 1; n; n--) out[made++] = 'x';
  free((void *)out);
  return 0;
}
