/* A name in libc's hash table. The names are made at run time. */
#include "../depth/input.h"

#include <search.h>

int main(int argc, char **argv) {
  static char names[20][16];
  hcreate(40);
  for (long i = 0; i < 20; i++) {
    sprintf(names[i], "unit%lx", i * 0x9e3779b9 % 1000003);
    hsearch((ENTRY){names[i], (void *)i}, ENTER);
  }
  read_input(argv);
  ENTRY *found = hsearch((ENTRY){(char *)input}, FIND);
  long number = found ? (long)found->data : 0;
  hdestroy();
  return number == 13 ? 42 : 0;
}
