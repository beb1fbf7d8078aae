/* Two names in libc's search tree. The names are made at run time. */
#include "../depth/input.h"

#include <search.h>

static int compare(const void *a, const void *b) {
  return strcmp(a, b);
}

int main(int argc, char **argv) {
  static char names[30][16];
  void *root = NULL;
  for (long i = 0; i < 30; i++) {
    sprintf(names[i], "%lx-port", i * 0x9e3779b9 % 1000003);
    tsearch(names[i], &root, compare);
  }
  read_input(argv);
  char *from = strtok((char *)input, ">"), *to = strtok(NULL, ">");
  char **first = to ? tfind(from, &root, compare) : NULL;
  char **second = first ? tfind(to, &root, compare) : NULL;
  return second && *first == names[11] && *second == names[23] ? 42 : 0;
}
