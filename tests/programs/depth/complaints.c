/* Every field is checked before the input is refused, so flipping one at a time shows nothing new. */
#include "input.h"

static void warn(void (*sink)(const char *), const char *text) {
  sink(text + (*text == '#'));
}

static void print(const char *text) {
  fputs(text, stderr);
}

int main(int argc, char **argv) {
  uint16_t fields[4];
  read_input(argv);
  memcpy(fields, input, sizeof fields);
  int failed = 0;
  if (fields[0] != 0x1234)
    failed = 1, warn(print, "invalid width");
  if (fields[1] != 0x2345)
    failed = 1, warn(print, "invalid height");
  if (fields[2] != 0x3456)
    failed = 1, warn(print, "expected '>'");
  if (fields[3] != 0x4567)
    failed = 1, warn(print, "invalid depth");
  return failed ? 1 : 42;
}
