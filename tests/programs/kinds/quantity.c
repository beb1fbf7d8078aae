/* Two numbers of seven bits a byte, the highest first, and then a mark that must stay in place. */
#include "../depth/input.h"

static size_t at;

static uint32_t number(void) {
  uint32_t value = 0;
  for (int i = 0; i < 4 && at < size; i++) {
    value = value << 7 | (input[at] & 127);
    if (!(input[at++] & 128))
      break;
  }
  return value;
}

int main(int argc, char **argv) {
  read_input(argv);
  uint32_t time = number(), tempo = number();
  if (input[at] != 0x2f)
    return refuse("missing the end of the track");
  return time == 192837465 && tempo == 500000 ? 42 : 0;
}
