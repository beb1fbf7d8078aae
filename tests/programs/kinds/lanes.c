/* Words that a loop mixes as vectors, which are then shuffled and tested one by one. */
#include "../depth/input.h"

typedef uint32_t Words __attribute__((vector_size(16)));

int main(int argc, char **argv) {
  Words words;
  read_input(argv);
  memcpy(&words, input, sizeof words);
  for (int round = 0; round < argc; round++)
    words = (words ^ 0x5a5a5a5a) * 9 + (Words){1, 2, 3, 4};
  words = __builtin_shufflevector(words, words, 3, 2, 1, 0);
  return words[0] == 0xfeedf00d && words[2] == 0x0badcafe ? 42 : 0;
}
