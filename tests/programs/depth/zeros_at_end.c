/* A reader that hands out zeros once the input is over, and a header with a long gap in it. */
#include "input.h"

static const uint8_t *at, *end;

static int next(void) {
  return at < end ? *at++ : 0;
}

static int is_word(const char *word) {
  for (; *word; word++)
    if (next() != *word)
      return 0;
  return 1;
}

static void skip(int count) {
  while (count--)
    next();
}

int main(int argc, char **argv) {
  read_input(argv);
  at = input;
  end = input + size;
  if (!is_word("head"))
    return 1;
  skip(200);
  if (!is_word("body"))
    return 1;
  skip(200);
  return is_word("tail") ? 42 : 1;
}
