#include "ledger.h"

int is_audited;
static volatile int *volatile nowhere;
static volatile int totals[4];

int book(const char *entry, long size) {
  if (is_audited)
    puts("audited");
  switch (entry[0]) {
  case '+':
    if (is_large(entry[1]) && size > 2)
      puts("large");
    break;
  case 'v':
    if (strverscmp(entry + 1, "10.2.77") == 0)
      puts("current");
    break;
  case 't':
    totals[0] = 0x7fffffff + (entry[1] == '4');
    break;
  case '!':
    *nowhere = 1;
    break;
  case '~':
    while (entry[1] == '~')
      totals[0]++;
  }
  return 0;
}
