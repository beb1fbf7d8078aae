/* A guard on a string's length forgets its terminator. */
/* solved: 1,501 bytes at offset 0 of 1,500 bytes */
#include "bug.h"

static volatile int keep;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char path[1500];
  if (size < 6 || memcmp(data, "open ", 5)) return 0;
  char *text = strndup((const char *)data + 5, size - 5);
  if (strlen(text) + CORRECT <= sizeof path) {
    strcpy(path, text);
    keep = strchr(path, '/') != NULL;
  }
  free(text);
  return 0;
}
