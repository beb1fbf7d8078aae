/* The input is saved under a name, and a parser opens that and seeks in it. */
#include "../depth/input.h"

#include <unistd.h>

int main(int argc, char **argv) {
  char path[] = "copy-XXXXXX", line[32] = "";
  read_input(argv);
  int descriptor = mkstemp(path), width = 0;
  write(descriptor, input, size);
  close(descriptor);
  FILE *file = fopen(path, "r");
  fseek(file, 20, SEEK_SET);
  if (fgets(line, sizeof line, file) && strcmp(line, "[screen]\n") == 0)
    fscanf(file, "width=%d", &width);
  fclose(file);
  unlink(path);
  return width == 31337 ? 42 : 0;
}
