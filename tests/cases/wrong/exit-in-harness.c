/* A harness that calls exit. Right: no crash, and a message that libFuzzer cannot take that. */
#include <stdint.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) { if (n < 5) exit(1); return d[0] == 'x' ? -1 : 0; }
