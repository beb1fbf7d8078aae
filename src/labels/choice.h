/* Which code to label, and which of its labels to leave out. A zeroed choice takes everything. */
#pragma once

#include "base/error.h"
#include "base/map.h"

typedef struct {
  char *file;
  uint32_t first, last;
} LineRange;

typedef struct {
  Strings files, functions; /* shell patterns; a file's may match any tail of its path */
  bool by_lines;
  Vec(LineRange) lines;
  Map settled; /* the Verdict of labels that have one already, by place (see ltest.h) */
  Map rows;    /* the places of all rows of that file, whatever their status */
  bool by_keys;
  Map keys; /* the only labels to keep. They were pruned before, so nothing is pruned again. */
} LabelChoice;

void choice_free(LabelChoice *choice);

bool choice_takes_function(const LabelChoice *choice, const char *file, const char *function);
bool choice_takes_lines(const LabelChoice *choice, const char *file, uint32_t first, uint32_t last);

/* Changes whenever the choice does. */
uint64_t choice_hash(const LabelChoice *choice);

/* Takes the lines that a unified diff adds or changes. */
void choice_add_diff(LabelChoice *choice, const char *diff);

/* As choice_add_diff, from a file of that name or else from `git diff SOURCE`. */
bool choice_read_diff(LabelChoice *choice, const char *source, Error *error);
