/* Two numbers in a Rice code, read from a word that is refilled, lowest bit first. */
#include "../depth/input.h"

static uint32_t word, held;
static size_t at;

static unsigned take(unsigned count) {
  for (; held < count; held += 8)
    word |= (uint32_t)input[at++ % 64] << held;
  unsigned bits = word & ((1U << count) - 1);
  word >>= count;
  held -= count;
  return bits;
}

static unsigned number(void) {
  unsigned quotient = 0;
  while (quotient < 40 && take(1))
    quotient++;
  return quotient << 9 | take(9);
}

int main(int argc, char **argv) {
  read_input(argv);
  if (number() != 5731)
    return 1;
  return number() == 9214 ? 42 : 0;
}
