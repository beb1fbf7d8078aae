/* Loses a block on the word LEAK, as a harness with -DHARNESS and otherwise as a program. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile last;

static void copy(const uint8_t *data) {
  last = strndup((const char *)data, 4);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  for (int i = 0; size >= 4 && i < 10; i++) { /* a stale pointer on the stack can hide one block */
    copy(data);
    if (memcmp(data, "LEAK", 4) != 0)
      free(last);
  }
  return 0;
}

#ifndef HARNESS
int main(void) {
  uint8_t word[4];
  return LLVMFuzzerTestOneInput(word, fread(word, 1, sizeof word, stdin));
}
#endif
