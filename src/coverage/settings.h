/* The code that a program's fixed settings leave open.
 *
 * A side that wants a bit set, in a flag, a mask or a pointer, is shut unless open code can set
 * that bit. Open code is what the corpus ran, and all that it leads to by sides that are not shut.
 * So an option that the harness never passes shuts the code that would store it, and in turn each
 * test of what that would have stored. It does not see all writes through pointers: it is evidence,
 * to be checked against traces. */
#pragma once

#include "coverage/coverage.h"
#include "coverage/origins.h"

typedef struct {
  Map open_blocks;
  bool *is_open; /* by outcome */
} Settings;

Settings settings_find(const Coverage *coverage, const OriginIndex *index);
void settings_free(Settings *settings);

static inline bool settings_allow(const Settings *settings, LLVMValueRef instruction) {
  return map_find(&settings->open_blocks, map_pointer_key(LLVMGetInstructionParent(instruction)));
}
