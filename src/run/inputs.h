/* Finds the inputs in what a user names as a corpus. */
#pragma once

#include "base/error.h"

typedef struct {
  char *path;
  uint64_t size;
  double modified; /* seconds since 1970 */
} InputFile;

typedef Vec(InputFile) InputFiles;

/* Adds `path` if it is a file, or else the files in it and in the folders below, in order of name.
 * Of a fuzzer's output folder, or of byway's, only the corpus counts. Hidden files are passed over;
 * what cannot be used, or is larger than `max_size`, is named to `notify`, which may be NULL. */
bool inputs_find(const char *path, uint64_t max_size, void (*notify)(const char *message),
                 InputFiles *files, Error *error);

/* Likewise. With `has_options`, byway's folder also gives the seeds of its commands. */
bool inputs_find_for(bool has_options, const char *path, uint64_t max_size,
                     void (*notify)(const char *message), InputFiles *files, Error *error);

void inputs_sort_by_size(InputFiles *files);
void inputs_free(InputFiles *files);
