/* Numbers that are tested after qsort has moved them. */
#include "input.h"

static int compare(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

int main(int argc, char **argv) {
  uint32_t numbers[4];
  read_input(argv);
  memcpy(numbers, input, sizeof numbers);
  qsort(numbers, 4, sizeof *numbers, compare);
  return numbers[3] * 3 == 0xfedcba98 ? 42 : 0;
}
