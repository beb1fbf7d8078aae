#include "base/memory.h"

#include <stdio.h>
#include <string.h>

void memory_exhausted(void) {
  fputs("byway: error: out of memory\n  Close other programs, or use fewer jobs.\n", stderr);
  _Exit(EXIT_FAILURE);
}

void *memory_new(size_t count, size_t size) {
  void *block = calloc(MAX(count, 1), MAX(size, 1));
  if (!block)
    memory_exhausted();
  return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
  void *resized = reallocarray(block, MAX(count, 1), MAX(size, 1));
  if (!resized)
    memory_exhausted();
  return resized;
}

void *memory_copy(const void *source, size_t size) {
  char *copy = memory_resize(NULL, size + 1, 1);
  if (size)
    memcpy(copy, source, size);
  copy[size] = '\0';
  return copy;
}
