/* A file in memory, with a path that this process and its children can open. However they end,
 * nothing is left to clean up. A zeroed one is closed. */
#pragma once

#include "base/error.h"

typedef struct {
  int descriptor;
  char path[32];
} MemoryFile;

bool memory_file_new(MemoryFile *file, const void *data, size_t size, Error *error);
void memory_file_close(MemoryFile *file);

/* Maps `size` bytes that a child can map by `*descriptor`, but not shrink. On failure the result
 * is NULL, and the descriptor -1. */
void *memory_file_share(const char *name, size_t size, int *descriptor, Error *error);
