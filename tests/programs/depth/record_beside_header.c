/* A directory gives each record's offset. The least offsets that pass put it inside the header. */
#include "input.h"

static uint32_t number_at(const uint8_t *at) {
  return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static int read_record(const uint8_t *record, uint32_t kind) {
  uint32_t fields[4];
  memcpy(fields, record, sizeof fields);
  switch (kind) {
  case 11: return fields[0] == 5;
  case 22: return fields[0] == 6;
  case 33: return fields[0] == 7;
  case 44: return fields[0] == 8;
  case 55: return fields[0] == 9 && fields[1] == 10 && fields[2] == 11 && fields[3] == 12 ? 42 : 0;
  }
  return 0;
}

int main(int argc, char **argv) {
  read_input(argv);
  if (size < 48)
    return 1;
  for (int i = 0; i < 32; i++)
    if (input[i])
      return 1;
  uint32_t offset = number_at(input + 32), kind = number_at(input + 36);
  return offset > size - 16 ? 1 : read_record(input + offset, kind);
}
