/* A record is read from a file into a buffer that leaves no room for its header. */
/* solved: of 1,800 bytes */
#include "bug.h"

int main(int argc, char **argv) {
  static uint8_t record[1800];
  uint16_t length;
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 2;
  if (fread(record, 1, 2, file) == 2 && !memcmp(record, "RC", 2) && fread(&length, 2, 1, file) == 1 &&
      length <= sizeof record - (CORRECT ? 2 : 0) && fread(record + 2, 1, length, file) == length)
    puts("read");
  fclose(file);
  return 0;
}
