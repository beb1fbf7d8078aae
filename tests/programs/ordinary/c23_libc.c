/* See c23.c. This is compiled without a record, as libc is. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if !__GLIBC_PREREQ(2, 38)
long __isoc23_strtol(const char *text, char **end, int base) {
  return strtol(text, end, base);
}

unsigned long __isoc23_strtoul(const char *text, char **end, int base) {
  return strtoul(text, end, base);
}

int __isoc23_sscanf(const char *text, const char *format, ...) {
  va_list results;
  va_start(results, format);
  int count = vsscanf(text, format, results);
  va_end(results);
  return count;
}
#endif
