/* Tells whether a line from standard input has every letter of an alphabet. The alphabet is short,
 * so that a fuzzer stands a chance. */
#include <stdio.h>

enum { LETTER_COUNT = 5 };

/* From 0 for the first letter; -1 for anything else. */
static int place_in_alphabet(char letter) {
  if (letter >= 'a' && letter < 'a' + LETTER_COUNT)
    return letter - 'a';
  if (letter >= 'A' && letter < 'A' + LETTER_COUNT)
    return letter - 'A';
  return -1;
}

static int count_letters(const char *line) {
  int seen[LETTER_COUNT] = {0}, count = 0;
  for (; *line != '\0' && *line != '\n'; line++) {
    int place = place_in_alphabet(*line);
    if (place >= 0 && !seen[place]) {
      seen[place] = 1;
      count++;
    }
  }
  return count;
}

int main(void) {
  char line[33] = {0};
  fread(line, 1, sizeof line - 1, stdin);
  int count = count_letters(line);
  if (count == LETTER_COUNT) {
    puts("a pangram");
    return 0;
  }
  printf("%d letters are missing\n", LETTER_COUNT - count);
  return 1;
}
