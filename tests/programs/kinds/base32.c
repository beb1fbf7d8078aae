/* A text in base 32, whose digits are told apart by their ranges. */
#include "../depth/input.h"

static int digit(int c) {
  return c >= 'A' && c <= 'Z' ? c - 'A' : c >= '2' && c <= '7' ? c - '2' + 26 : -1;
}

int main(int argc, char **argv) {
  char text[64] = {0};
  unsigned held = 0, bits = 0, count = 0;
  read_input(argv);
  for (size_t i = 0; i < size && i < 64; i++) {
    if (digit(input[i]) < 0)
      return refuse("a bad digit");
    held = held << 5 | (unsigned)digit(input[i]);
    if ((bits += 5) >= 8)
      text[count++] = (char)(held >> (bits -= 8));
  }
  return strncmp(text, "otp:zoe}", 8) == 0 ? 42 : 0;
}
