/* A record at an offset that the header gives, which at first points into the header itself. */
#include "input.h"

int main(int argc, char **argv) {
  read_input(argv);
  uint16_t offset;
  if (size < 8 || memcmp(input, "HEADER", 6) != 0)
    return refuse("a bad header");
  memcpy(&offset, input + 6, sizeof offset);
  if (offset + 8u > size)
    return refuse("a bad offset");
  uint64_t record;
  memcpy(&record, input + offset, sizeof record);
  return record == 0x1122334455667788 ? 42 : 0;
}
