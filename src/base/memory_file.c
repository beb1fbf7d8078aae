#include "base/memory_file.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

bool memory_file_new(MemoryFile *file, const void *data, size_t size, Error *error) {
  *file = (MemoryFile){0};
  int created = memfd_create("byway", MFD_CLOEXEC);
  /* The copy is inherited, and never takes the place of a standard stream that was closed. */
  int descriptor = created >= 0 && file_write_all(created, data, size)
                       ? fcntl(created, F_DUPFD, STDERR_FILENO + 1)
                       : -1;
  if (descriptor < 0) {
    error_system(error, "cannot create a file in memory");
  } else {
    file->descriptor = descriptor;
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", descriptor);
  }
  if (created >= 0)
    close(created);
  return descriptor >= 0;
}

void memory_file_close(MemoryFile *file) {
  if (file->descriptor)
    close(file->descriptor);
  *file = (MemoryFile){0};
}

void *memory_file_share(const char *name, size_t size, int *descriptor, Error *error) {
  *descriptor = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
  void *mapped = MAP_FAILED;
  if (*descriptor >= 0 && ftruncate(*descriptor, (off_t)size) == 0 &&
      fcntl(*descriptor, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
    mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *descriptor, 0);
  if (mapped != MAP_FAILED)
    return mapped;
  error_system(error, "cannot set up memory to share with the program");
  if (*descriptor >= 0)
    close(*descriptor);
  *descriptor = -1;
  return NULL;
}
