/* A name that is declared, and later found by its hash. */
#include "input.h"

#include <ctype.h>

static const uint8_t *at = input;

static unsigned read_name(void) {
  unsigned hash = 5381;
  if (!isalpha(*at))
    exit(refuse("expected a name"));
  while (isalpha(*at))
    hash = hash * 33 ^ *at++;
  if (*at++ != ';')
    exit(refuse("expected a semicolon"));
  return hash % 65521;
}

int main(int argc, char **argv) {
  static _Bool *declared[65521], yes;
  read_input(argv);
  for (;;) {
    if (strncmp((const char *)at, "let ", 4) == 0) {
      at += 4;
      declared[read_name()] = &yes;
    } else if (strncmp((const char *)at, "use ", 4) == 0) {
      at += 4;
      return declared[read_name()] ? 42 : refuse("an undefined name");
    } else {
      return *at ? refuse("an unknown statement") : 0;
    }
  }
}
