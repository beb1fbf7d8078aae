/* A scanner that runs on a table, and takes the same branches for every byte. */
#include "input.h"

static const uint8_t next[9][128] = {
    [0]['t'] = 1, [1]['a'] = 2, [1]['o'] = 7, [2]['b'] = 3, [3]['l'] = 4,
    [4]['e'] = 5, [5]['s'] = 6, [6]['!'] = 8, [7]['p'] = 1,
};

int main(int argc, char **argv) {
  read_input(argv);
  unsigned state = 0;
  for (size_t i = 0; i < size && state != 8; i++)
    state = next[state][input[i] & 127];
  return state == 8 ? 42 : 0;
}
