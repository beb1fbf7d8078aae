/* An interpreter that dispatches by computed goto. */
#include "input.h"

int main(int argc, char **argv) {
  static void *const handlers[] = {&&stop, &&load, &&stop, &&test};
  read_input(argv);
  const uint8_t *at = input;
  uint32_t value = 0;
  goto *handlers[*at++ & 3];
load:
  memcpy(&value, at, sizeof value);
  at += sizeof value;
  goto *handlers[*at++ & 3];
test:
  if (value == 0xc0ffee11)
    return 42;
stop:
  return 0;
}
