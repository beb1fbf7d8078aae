/* A trailer that is found by the file's size, and read with pread. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct stat status;
  uint32_t word;
  int file = open(argv[1], O_RDONLY);
  if (fstat(file, &status) != 0 || status.st_size != 777 ||
      pread(file, &word, sizeof word, status.st_size - 4) != sizeof word)
    return 1;
  return ntohl(word) == 0x54524c52 ? 42 : 0;
}
