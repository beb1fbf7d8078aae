/* The part that each of clang's flags plays in a record. */
#pragma once

#include <stdbool.h>

typedef enum {
  FLAG_IGNORED, /* warnings, debugging, coverage, dependency files, and the unknown */
  FLAG_OBJECTS,
  FLAG_NO_RECORD,
  FLAG_OUTPUT,
  FLAG_LANGUAGE,
  FLAG_OPTIMISATION,
  FLAG_LTO,
  FLAG_TARGET,
  FLAG_PREPROCESSOR,
  FLAG_FRONT_END, /* -Xclang A */
  FLAG_MEANING,
  FLAG_LIBRARY_CHOICE, /* matters to both the preprocessor and the link */
  FLAG_SANITIZE,
  FLAG_STATIC,
  FLAG_LINKER,
  FLAG_LINKER_WORD, /* -Xlinker A */
  FLAG_LINKER_LIST, /* -Wl,A,B */
} FlagRole;

typedef struct {
  FlagRole role;
  bool takes_next;   /* its value is the next word */
  const char *value; /* otherwise, what follows its name */
} Flag;

Flag flags_classify(const char *word);
