/* What a unified diff changes, as `git diff` and `diff -ru` write it, with colours or without. */
#pragma once

#include "labels/choice.h"

typedef struct {
  uint32_t number; /* in the new file */
  char *text;      /* NULL if the line is as it was, but lines just before it were removed */
} PatchLine;

typedef struct {
  char *name; /* without the folder that only tells the new tree from the old */
  Vec(PatchLine) lines;
} PatchFile;

typedef Vec(PatchFile) Patch;

Patch patch_parse(const char *diff);

/* From a file of that name, or else from `git diff SOURCE`. Free the patch in any case. */
bool patch_read(Patch *patch, const char *source, Error *error);
void patch_free(Patch *patch);

/* Has the choice take only the lines that the patch adds. */
void patch_choose(const Patch *patch, LabelChoice *choice);
