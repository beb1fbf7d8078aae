/* A tool with the habits of real ones: it reads settings by a relative path, refuses to overwrite
 * its output, leaves files and folders behind, and deletes its input as gzip does. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int converted(void) {
  return 0;
}

int main(int argc, char **argv) {
  char magic[8] = "", head[8] = "";
  struct stat status;
  if (argc < 2 || access("etc/settings", R_OK) != 0 || stat("etc/settings", &status) != 0)
    return 1;
  FILE *settings = fopen("etc/settings", "r"), *input = fopen(argv[1], "rb");
  if (!settings || !input || fread(magic, 1, 4, settings) != 4)
    return 1;
  if (open("result", O_WRONLY | O_CREAT | O_EXCL, 0400) < 0 || mkdir("parts", 0700) != 0)
    abort(); /* an earlier run's are still there */
  fclose(fopen("parts/first", "w"));
  fclose(fopen("notes", "w"));
  chmod("parts", 0);
  size_t size = fread(head, 1, 4, input);
  unlink(argv[1]);
  if (chdir("/") != 0)
    return 1;
  return size == 4 && memcmp(head, magic, 4) == 0 ? converted() : 1;
}
