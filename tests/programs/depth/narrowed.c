/* A name in UTF-16 is narrowed to bytes, and then compared. */
#include "input.h"

int main(int argc, char **argv) {
  char name[17] = {0};
  read_input(argv);
  if (size < 40 || memcmp(input, "DIR", 3))
    return refuse("not a directory");
  for (size_t i = 0; i < sizeof name - 1; i++)
    name[i] = (char)input[8 + 2 * i];
  return strcmp(name, "Table of names") == 0 ? 42 : 0;
}
