/* Two words lead to one crash. -DFIXED names one that no longer does. */
#include <stdio.h>
#include <string.h>

#ifndef FIXED
#define FIXED "none"
#endif

int main(void) {
  char word[5] = "";
  int place = 0, *volatile target = &place;
  if (fread(word, 1, 4, stdin) != 4 || strcmp(word, FIXED) == 0)
    return 0;
  if (memcmp(word, "LEFT", 4) == 0)
    target = NULL;
  if (memcmp(word, "RITE", 4) == 0)
    target = NULL;
  return *target;
}
