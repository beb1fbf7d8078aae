/* A value that passes through a vector. */
#include "input.h"

typedef uint32_t Lanes __attribute__((vector_size(16)));

int main(int argc, char **argv) {
  read_input(argv);
  Lanes lanes;
  memcpy(&lanes, input, sizeof lanes);
  lanes = __builtin_shufflevector(lanes, lanes, 3, 2, 1, 0);
  return lanes[1] == 0x7a5b3c1d ? 42 : 0;
}
