/* Learns the input's size before it opens it, which is where its prelude ends. */
#include "work.h"

#include <sys/stat.h>

int main(int argc, char **argv) {
  struct stat status;
  build_table();
  stat(argv[1], &status);
  unsigned char data[64];
  work(data, fread(data, 1, (size_t)status.st_size, fopen(argv[1], "r")), 1);
  return (int)status.st_size;
}
