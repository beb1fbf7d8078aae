/* The inputs to measure: which corpus each belongs to, and when it was found. */
#pragma once

#include "run/inputs.h"

typedef struct {
  char *path;
  uint64_t size;
  double seconds; /* after the start of its corpus */
  uint32_t corpus;

  /* Known once it has run. */
  uint8_t ending, code; /* as in a Job */
  bool outran_record;   /* it ran too long for all of its paths to be followed */
} Input;

typedef Vec(Input) Inputs;

typedef struct {
  Strings names; /* one for each corpus */
  Strings paths; /* every folder or file that was given */
  Inputs inputs; /* of all of them, in the order found */
} Corpora;

/* Each of `given` is a folder or a file, or NAME=PATH. Those with one name are one corpus, and so
 * are all those without. The rest is as for inputs_find_for. */
bool corpora_find(const Strings *given, bool has_options, uint64_t max_size,
                  void (*notify)(const char *message), Corpora *corpora, Error *error);
void corpora_free(Corpora *corpora);
