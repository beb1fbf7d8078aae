/* Two chunks in the right order, each with a length before it and a table-driven CRC after. */
#include "input.h"

static uint32_t crc(const uint8_t *bytes, size_t count) {
  static uint32_t table[256];
  for (uint32_t i = 0; i < 256 && !table[255]; i++) {
    uint32_t value = i;
    for (int bit = 0; bit < 8; bit++)
      value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
    table[i] = value;
  }
  uint32_t sum = UINT32_MAX;
  while (count--)
    sum = table[(sum ^ *bytes++) & 0xff] ^ sum >> 8;
  return ~sum;
}

int main(int argc, char **argv) {
  read_input(argv);
  int opened = 0;
  for (size_t at = 0; at < size;) {
    char text[256] = {0};
    uint32_t stored;
    size_t length = input[at++];
    if (size - at < length + sizeof stored)
      return refuse("the chunk is too long");
    memcpy(text, input + at, length);
    memcpy(&stored, input + at + length, sizeof stored);
    if (stored != crc(input + at, length))
      return refuse("wrong checksum");
    if (strcmp(text, "opening chunk") == 0)
      opened = 1;
    else if (opened && strcmp(text, "a much longer closing chunk") == 0)
      return 42;
    at += length + sizeof stored;
  }
  return 0;
}
