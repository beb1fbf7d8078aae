/* Opens its input, a file of settings and its output before the prelude. It goes over the input
 * twice, reads on in the settings, and renames the output. */
#include "work.h"

#include <sys/stat.h>

static FILE *open_input(int argc, char **argv) {
  return argc > 1 ? fopen(argv[1], "rm") : stdin;
}

int main(int argc, char **argv) {
  FILE *settings = fopen("/proc/self/exe", "r"), *out = fopen("partial", "wx");
  setvbuf(settings, NULL, _IONBF, 0);
  int first = getc(settings);
  for (volatile int pass = 0; pass < argc; pass++) {
    FILE *in = open_input(argc, argv);
    build_table();
    unsigned char data[64];
    size_t size = fread(data, 1, sizeof data, in);
    work(data, size, 1);
    fwrite(data, 1, size, out);
    if (size % 2)
      fclose(in);
    if (size == 7)
      exit(7);
  }
  struct stat status;
  if (first != 0x7f || getc(settings) != 'E' || fclose(out) || rename("partial", "whole") ||
      stat("whole", &status))
    abort();
  fclose(stdout);
  return (int)status.st_size;
}
