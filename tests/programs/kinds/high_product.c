/* A fixed-point product of 128 bits, of which the upper part counts, and a sum that carries. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  uint64_t words[3];
  read_input(argv);
  memcpy(words, input, sizeof words);
  if ((uint64_t)((unsigned __int128)words[0] * 1000000007 >> 64) != 123456789)
    return 1;
  __int128 sum = ((__int128)(int64_t)words[2] << 64 | words[1]) + UINT64_MAX;
  return sum == ((__int128)-987654321 << 64 | 0x1122334455) ? 42 : 0;
}
