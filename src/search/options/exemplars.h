/* A few contents that set much of the program to work. A new option shows most with those. */
#pragma once

#include "corpus/input_list.h"
#include "search/tuning.h"

#include <stdbool.h>

typedef struct {
  Bytes content;
  uint32_t breadth; /* as in a Job */
} Exemplar;

/* A zeroed one is empty. The user's inputs have places of their own, or the variations of the
 * widest would crowd out the rest. */
typedef struct {
  Exemplar places[OPTIONS_GIVEN_EXEMPLARS + OPTIONS_FOUND_EXEMPLARS];
} Exemplars;

void exemplars_free(Exemplars *exemplars);

/* Keeps a copy of the content, if it is among the widest. */
void exemplars_consider(Exemplars *exemplars, Bytes content, uint32_t breadth, bool is_given);

/* Adds a copy of each to `contents`. */
void exemplars_list(const Exemplars *exemplars, InputList *contents);
