#include "ledger.h"

int main(int count, char **arguments) {
  char text[32] = {0};
  if (count > 2)
    is_audited = 1;
  long size = read(open(arguments[1], 0), text, sizeof text - 1);
  if (size < 6 || memcmp(text, "LEDG", 4) != 0) {
    puts("expected a ledger");
    return 1;
  }
  return book(text + 4, size - 4);
}
