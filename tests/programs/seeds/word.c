/* Exits with 42 on a word from standard input, or from its argument. It leaves much behind. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int runs;

static void close_streams(void) {
  if (fclose(stdout) != 0 || fclose(stdin) != 0)
    _exit(99);
}

static void unlock(void) {
  exit(42);
}

int main(int argc, char **argv) {
  char line[64] = "";
  atexit(close_streams);
  if (runs++ || getopt(argc, argv, "q") != 'q' || getopt(argc, argv, "q") != -1 ||
      !fopen("left-behind", "wx") || chdir("/") != 0)
    abort();
  if (optind < argc)
    strncpy(line, argv[optind], sizeof line - 1);
  else if (!fgets(line, sizeof line, stdin))
    return 1;
  printf("%s\n", line);
  if (strncmp(line, "open sesame", 11) == 0)
    unlock();
  return 0;
}
