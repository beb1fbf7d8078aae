/* Exactly 300 records of one kind, among others that take the count down. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  int open = 0;
  read_input(argv);
  for (size_t at = 0; at + 3 <= size; at += 3) {
    if (input[at] != 0xa5)
      return refuse("a bad record");
    if (input[at + 1] == 'o')
      open++;
    else if (input[at + 1] == 'c')
      open--;
  }
  return open == 300 ? 42 : 0;
}
