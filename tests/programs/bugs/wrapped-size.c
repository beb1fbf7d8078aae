/* A product of checked dimensions wraps, so the allocation is smaller than one row. */
/* solved: bytes, from input bytes */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t width, height;
  if (size < 12 || memcmp(data, "IMG1", 4)) return 0;
  memcpy(&width, data + 4, 4), memcpy(&height, data + 8, 4);
  if (!width || !height || width > 50000 || height > 50000 || width * height * 3 > 4096) return 0;
  if (CORRECT && (uint64_t)width * height * 3 > 4096) return 0;
  volatile uint8_t *pixels = malloc(width * height * 3);
  memset((void *)pixels, 0, width), pixels[0] = 1;
  free((void *)pixels);
  return 0;
}
