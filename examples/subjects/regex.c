/* Matches a pattern from standard input against a fixed text. A pattern has letters, `.` for any
 * letter, `*` after either for any number of them, and the anchors `^` and `$`. */
#include <stdio.h>

static int match_here(const char *pattern, const char *text);

static int accepts(char wanted, char letter) {
  if (letter == '\0')
    return 0;
  if (wanted == '.')
    return 1;
  return wanted == letter;
}

static int match_repeated(char wanted, const char *rest, const char *text) {
  while (!match_here(rest, text)) {
    if (!accepts(wanted, *text))
      return 0;
    text++;
  }
  return 1;
}

static int match_here(const char *pattern, const char *text) {
  if (pattern[0] == '\0')
    return 1;
  if (pattern[1] == '*')
    return match_repeated(pattern[0], pattern + 2, text);
  if (pattern[0] == '$' && pattern[1] == '\0')
    return *text == '\0';
  if (accepts(pattern[0], *text))
    return match_here(pattern + 1, text + 1);
  return 0;
}

static int match(const char *pattern, const char *text) {
  if (pattern[0] == '^')
    return match_here(pattern + 1, text);
  do {
    if (match_here(pattern, text))
      return 1;
  } while (*text++ != '\0');
  return 0;
}

int main(void) {
  char pattern[8] = {0};
  fread(pattern, 1, sizeof pattern - 2, stdin);
  if (match(pattern, "byway")) {
    puts("match");
    return 0;
  }
  puts("no match");
  return 1;
}
