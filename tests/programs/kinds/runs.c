/* A name behind run lengths that a loop unpacks; the byte comes before its count. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  char out[300] = {0};
  size_t made = 0;
  read_input(argv);
  for (size_t at = 0; at + 2 <= size; at += 2)
    for (unsigned i = 0; i <= input[at + 1] % 16 && made < 256; i++)
      out[made++] = (char)input[at];
  return strncmp(out, "Mississippi", 11) == 0 ? 42 : 0;
}
