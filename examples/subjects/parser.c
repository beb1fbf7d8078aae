/* Reads a command from standard input: SET, an optional sign, and MAX. It has a fault on one path:
 * with a sign and then MAX, it divides by zero. Two inputs can cover every line without that. */
#include <stdio.h>

static const char *cursor;
static int step = 1;

static void read_sign(void) {
  if (cursor[0] == '+' || cursor[0] == '-') {
    step = 0;
    cursor++;
  }
}

static int is_at_limit(void) {
  if (cursor[0] == 'M' && cursor[1] == 'A' && cursor[2] == 'X')
    return 1;
  return 0;
}

int main(void) {
  char command[9] = {0};
  fread(command, 1, sizeof command - 1, stdin);
  cursor = command;
  if (cursor[0] != 'S' || cursor[1] != 'E' || cursor[2] != 'T') {
    puts("unknown command");
    return 1;
  }
  cursor += 3;
  read_sign();
  if (is_at_limit())
    printf("%.0f steps\n", 100.0 / step);
  return 0;
}
