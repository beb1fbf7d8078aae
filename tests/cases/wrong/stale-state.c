/* An input that starts with S leaves state behind that hides the overflow of "Rxxxxxxxx" from
 * the rest of its process, as a scanner's start condition can. Right: the overflow is found. */
#include <stddef.h>
#include <stdint.h>
static int skipping;
static char text[8];
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  if (n && d[0] == 'S') skipping = 1;
  if (!skipping && n > 8 && d[0] == 'R') ((volatile char *)text)[n > 8 ? 8 + (d[0] - 'R') : 0] = 0;
  return 0;
}
