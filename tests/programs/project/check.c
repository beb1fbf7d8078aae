#include "check.h"

int check(const char *word) {
  while (is_blank(*word))
    word++;
  return word[0] == 'o' && word[1] == 'k';
}
