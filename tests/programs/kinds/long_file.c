/* A file of more than 100,000 bytes, with a mark in a sector near its end. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct stat status;
  char sector[512] = {0};
  int descriptor = open(argv[1], O_RDONLY);
  fstat(descriptor, &status);
  if (status.st_size >= 196 * 512)
    pread(descriptor, sector, sizeof sector, 195 * 512);
  close(descriptor);
  return memcmp(sector + 3, "BOOTSECT", 8) == 0 ? 42 : 0;
}
