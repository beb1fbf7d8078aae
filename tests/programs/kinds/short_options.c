/* A command line with NULs between its words, which getopt parses. */
#include "../depth/input.h"

#include <unistd.h>

int main(int argc, char **argv) {
  char *words[12] = {"tool"};
  int count = 1, level = 0, is_quiet = 0, is_tar = 0;
  read_input(argv);
  for (size_t at = 0; at < size && count < 11; at += strlen((char *)input + at) + 1)
    words[count++] = (char *)input + at;
  optind = opterr = 0;
  for (int letter; (letter = getopt(count, words, "Qf:L:")) != -1;) {
    if (letter == '?')
      return 1;
    is_quiet |= letter == 'Q';
    is_tar |= letter == 'f' && strcmp(optarg, "ustar") == 0;
    level = letter == 'L' ? atoi(optarg) : level;
  }
  return is_tar && level == 7781 && is_quiet ? 42 : 0;
}
