/* What a compiler's command line means for records. Arguments that byway does not know are not
 * its business: the native compiler gets every one as it was written. */
#pragma once

#include "record/record.h"

typedef enum {
  GOAL_LINK,
  GOAL_OBJECTS, /* -c */
  GOAL_OTHER,   /* -E, -S, a probe, code for another machine: nothing to record */
} Goal;

typedef struct {
  char *path; /* "-" for standard input */
  RecordKind kind;
  const char *language; /* for -x; NULL if it is preprocessed already */
} Source;

typedef struct {
  Goal goal;
  Vec(Source) sources;
  char *output;         /* NULL without -o */
  char *optimisation;   /* the last -O, or NULL */
  Strings preprocessor; /* flags that only preprocessing needs */
  Strings meaning;      /* flags that change what the code means */
  Strings linker;       /* files, -lNAME, -LDIR and the linker's own words, in order */
  Strings link_driver;  /* flags by which the compiler chooses libraries */
  Strings sanitizers;
  bool lto, is_static;
} Arguments;

/* Reads `words`, which ends with NULL, and the response files that it names. `cxx` tells that
 * they were given to a C++ compiler, which takes .c files for C++. */
Arguments arguments_read(char *const *words, bool cxx);
void arguments_free(Arguments *arguments);

/* Replaces each @FILE by the words in it, unless that is a stream. */
Strings arguments_expand(char *const *words);

/* Whether `path` is a pipe, such as the shell's <(...), which can be read only once. */
bool arguments_is_stream(const char *path);

/* If any response file is a stream, reads it, and returns the text of one response file that stands
 * for all of `words`. Else returns NULL. The caller frees it. */
char *arguments_drain_streams(char *const *words);
