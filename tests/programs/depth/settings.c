/* Words split off by strtok, one of them looked up by bsearch, and a number read by sscanf. */
#include "input.h"

static int compare(const void *word, const void *entry) {
  return strcmp(word, *(const char *const *)entry);
}

int main(int argc, char **argv) {
  static const char *const keys[] = {"colour", "depth", "height", "title", "width"};
  read_input(argv);
  char *key = strtok((char *)input, "="), *value = strtok(NULL, "\n");
  if (!key || !value)
    return refuse("missing a value");
  const char *const *found = bsearch(key, keys, 5, sizeof *keys, compare);
  int number;
  if (found != &keys[4] || sscanf(value, "%dpx", &number) != 1)
    return 0;
  return number == -7391 ? 42 : 0;
}
