/* What OSS-Fuzz puts beside a fuzz target NAME: NAME.dict, NAME.options and NAME_seed_corpus.zip.
 */
#pragma once

#include "base/error.h"

/* A zeroed one has nothing. */
typedef struct {
  char *dictionary;
  char *archive;                            /* of seeds */
  uint64_t max_size, timeout_ms, memory_mb; /* 0 if the options do not say */
  bool lifts_memory_limit;
  Strings libfuzzer_flags; /* the other options for libFuzzer */
  Strings environment;     /* NAME=VALUE, the sanitizers' options among them */
  Strings used;            /* the files' names */
  Strings warnings;
} Conventions;

/* `program` is the target's path. Free the conventions in any case. */
bool conventions_read(Conventions *conventions, const char *program, Error *error);

void conventions_free(Conventions *conventions);

/* Makes `folder`, and puts the files of a zip archive in it. */
bool conventions_unpack(const char *archive, const char *folder, Error *error);
