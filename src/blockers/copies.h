/* Whether a value can be a certain number, where it is only ever copied: a tag, a mode or an
 * enumerator. The copies are followed back to the constants that they began as. */
#pragma once

#include "model/cfg/origins.h"

typedef struct {
  OriginIndex index;
  const Map *open_blocks; /* only these hand values on */
  Origins pending;
  Map seen;
} Copies;

Copies copies_new(LLVMModuleRef module, const Map *open_blocks);
void copies_free(Copies *copies);

/* False only if the value is a copy of other numbers, whichever way it came. */
bool copies_may_equal(Copies *copies, LLVMValueRef value, uint64_t number);
