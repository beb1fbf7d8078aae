/* The header lies far into the file, and what is left of that is the difference of two pointers. */
#include <stdio.h>
#include <string.h>

static char input[1 << 17];
static struct { const char *at, *end; } reader;

static const char *ahead(long size) {
  return reader.end - reader.at >= size ? reader.at : NULL;
}

int main(int argc, char **argv) {
  size_t size = fread(input, 1, sizeof input, fopen(argv[1], "rb"));
  reader.at = input;
  reader.end = input + size;
  const char *disk = ahead(4) ? ahead(20000) : NULL;
  return disk && memcmp(disk + 16384, "VOLUME", 6) == 0 ? 42 : 1;
}
