/* A text that is compared after it was decoded from hexadecimal. */
#include "input.h"

static int digit(int character) {
  static const signed char values[256] = {['0'] = 1,  2,  3,  4,  5,  6, 7, 8, 9, 10,
                                          ['a'] = 11, 12, 13, 14, 15, 16};
  if (!values[character])
    exit(refuse("a bad digit"));
  return values[character] - 1;
}

int main(int argc, char **argv) {
  char text[8];
  read_input(argv);
  for (size_t i = 0; i < sizeof text; i++)
    text[i] = (char)(digit(input[2 * i]) << 4 | digit(input[2 * i + 1]));
  return memcmp(text, "jadedjam", sizeof text) == 0 ? 42 : 0;
}
