/* Decodes the input as a PNG image, with its checksums enforced. */
#include <stdint.h>
#include <stdlib.h>

#include <png.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_memory(&image, data, size))
    return 0;
  image.format = PNG_FORMAT_RGBA;
  void *pixels = image.width <= 256 && image.height <= 256 ? malloc(PNG_IMAGE_SIZE(image)) : NULL;
  if (pixels)
    png_image_finish_read(&image, NULL, pixels, 0, NULL);
  png_image_free(&image);
  free(pixels);
  return 0;
}
