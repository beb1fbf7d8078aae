/* Exits with 42 past overflow checks that clang computes in 129 bits, and a product of 256. */
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  __int128 wide = 0;
  unsigned __int128 sum;
  fread(&wide, 1, sizeof wide, fopen(argv[1], "rb"));
  if (__builtin_add_overflow(wide, (unsigned __int128)5, &sum) ||
      (__int128)((_BitInt(256))wide * 3 >> 2) < 0)
    return 1;
  return wide == 0x1122334455667788 ? 42 : 0;
}
