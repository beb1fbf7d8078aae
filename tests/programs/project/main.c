#include "check.h"

#include <stdio.h>

int main(int argc, char **argv) {
  puts(argc > 1 && check(argv[1]) ? "yes" : "no");
  return 0;
}
