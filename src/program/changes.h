/* The lines of a program's sources that a patch changes. */
#pragma once

#include "labels/choice.h"
#include "labels/patch.h"
#include "program/program.h"

typedef struct {
  const char *file; /* as in a Site; it lasts as long as the program */
  uint32_t line;
  bool only_follows; /* it is as it was, but lines just before it were removed */
} ChangedLine;

typedef Vec(ChangedLine) ChangedLines;

/* Fails if the patch names no file of the program, which would make any figure 100% of nothing. It
 * warns of a file that was compiled without the patch. `name` is the patch's, for messages. */
bool changes_find(Program *program, const Patch *patch, const char *name, ChangedLines *changes,
                  Error *error);

/* Fails likewise if a choice of labels takes lines, and none in a file of the program. */
bool changes_check_choice(Program *program, const LabelChoice *choice, Error *error);
