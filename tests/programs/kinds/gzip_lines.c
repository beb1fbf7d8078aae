/* Lines of a file that zlib reads from a descriptor, and which must really be compressed. */
// flags: -lz
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int main(int argc, char **argv) {
  char line[80];
  gzFile file = gzdopen(open(argv[1], O_RDONLY), "rb");
  int is_right = gzgets(file, line, sizeof line) && !gzdirect(file) &&
                 strncmp(line, "@reads ", 7) == 0 && atoi(line + 7) == 90125;
  return gzclose(file) == Z_OK && is_right ? 42 : 0;
}
