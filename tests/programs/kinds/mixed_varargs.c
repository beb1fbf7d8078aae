/* Numbers of three classes among a function's variable arguments, and a long double in a struct. */
#include "../depth/input.h"

#include <stdarg.h>

static struct {
  long double total;
} ledger;

static void add(int count, ...) {
  va_list list;
  va_start(list, count);
  double rate = va_arg(list, double);
  long double amount = va_arg(list, long double);
  ledger.total = va_arg(list, int) * 7 == 0x12345 * 7 ? amount * rate : 0;
  va_end(list);
}

int main(int argc, char **argv) {
  int32_t words[2];
  read_input(argv);
  memcpy(words, input, sizeof words);
  add(3, 0.25, (long double)words[0], words[1]);
  return ledger.total == -3086419.25L ? 42 : 0;
}
