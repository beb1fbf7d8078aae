/* Records that libc reads by itself. */
#define _GNU_SOURCE
#include <string.h>
#include <utmpx.h>

int main(int argc, char **argv) {
  int status = 0;
  utmpxname(argv[1]);
  setutxent();
  for (struct utmpx *record; (record = getutxent());)
    if (record->ut_type == USER_PROCESS && record->ut_pid * 7 == 86415)
      status = 42;
  endutxent();
  return status;
}
