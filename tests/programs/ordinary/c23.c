/* From glibc 2.38 on, these calls go to __isoc23_strtol and the like. With an older one, c23_libc.c
 * stands in for that. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

#if !__GLIBC_PREREQ(2, 38)
long __isoc23_strtol(const char *, char **, int);
unsigned long __isoc23_strtoul(const char *, char **, int);
int __isoc23_sscanf(const char *, const char *, ...);
#define strtol __isoc23_strtol
#define strtoul __isoc23_strtoul
#define sscanf __isoc23_sscanf
#endif

int main(void) {
  char line[128] = "";
  int width, height;
  if (!fgets(line, sizeof line, stdin))
    return 0;
  if (strtol(line, NULL, 10) == 738291645)
    puts("strtol");
  if (strtoul(line, NULL, 16) == 0xdeadbeef12)
    puts("strtoul");
  if (sscanf(line, "size %d x %d", &width, &height) == 2 && width == 31337 && height == 4242)
    puts("sscanf");
  return 0;
}
