/* Works only the first time in a process, by state that lies in libc. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int main(void) {
  char line[32] = "";
  if (umask(0777) == 0777 || !fgets(line, sizeof line, stdin))
    return 1;
  return strncmp(line, "first ", 6) == 0 && atoi(line + 6) == 31337 ? 42 : 0;
}
