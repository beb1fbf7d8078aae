/* A checksum of 4 bytes over all the rest, and behind it a tag of 2: 48 bits, however long the
 * input. Exits with 42 on the tag. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  unsigned char bytes[256] = {0};
  size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[argc - 1], "rb"));
  uint32_t sum = 0, stored;
  if (size < 16)
    return 1;
  for (size_t i = 4; i < size; i++)
    sum = sum * 31 + bytes[i];
  memcpy(&stored, bytes, 4);
  if (stored != sum)
    return 2;
  if (memcmp(bytes + 4, "OK", 2) == 0)
    return 42;
  return 0;
}
