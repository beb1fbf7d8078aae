/* Signed bit-fields in a run of 13 bytes, and an integer of 37 bits. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  struct __attribute__((packed)) {
    int64_t x : 35, y : 41, z : 28;
  } point;
  unsigned _BitInt(37) time;
  read_input(argv);
  memcpy(&point, input, sizeof point);
  memcpy(&time, input + 16, sizeof time);
  return point.y == -0x7654321abc && point.z * 3 == 0x123456 && time * 5 == 0x7abcdef01 ? 42 : 0;
}
