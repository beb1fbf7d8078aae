/* A counted name in big-endian UTF-16, which becomes UTF-8 and is not all ASCII. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  char out[128] = {0}, *next = out;
  read_input(argv);
  if (input[0] > 32 || 1 + 2U * input[0] > size)
    return refuse("a bad length");
  for (int i = 0; i < input[0]; i++) {
    unsigned code = input[1 + 2 * i] << 8 | input[2 + 2 * i];
    if (code >= 0x800)
      return refuse("unsupported character");
    if (code >= 0x80)
      *next++ = (char)(0xc0 | code >> 6);
    *next++ = (char)(code >= 0x80 ? 0x80 | (code & 63) : code);
  }
  return strcmp(out, "Z\xc3\xbcrich Hbf") == 0 ? 42 : 0;
}
