/* A header behind LZ packing: a byte of flags says which of eight items are bytes, and which are
 * copies of earlier ones. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  uint8_t out[256] = {0};
  size_t made = 0;
  read_input(argv);
  for (size_t at = 0; at < size;) {
    unsigned flags = input[at++];
    for (int item = 0; item < 8 && at < size && made < 200; item++, flags >>= 1) {
      unsigned byte = input[at++], distance = (byte >> 4) + 1;
      if (flags & 1)
        out[made++] = (uint8_t)byte;
      else if (distance > made)
        return refuse("a bad distance");
      else
        for (unsigned left = (byte & 15) + 2; left; left--, made++)
          out[made] = out[made - distance];
    }
  }
  return memcmp(out, "CABINET-INDEX/v2", 16) == 0 ? 42 : 0;
}
