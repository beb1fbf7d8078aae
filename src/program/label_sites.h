/* Turns the markers in a labelled unit's bitcode into branches that say which labels they cover.
 *
 * Two labels in three only restate the branch that follows them, as those of `if (p == NULL)` do.
 * They go by that branch's outcomes. Each of the others gets a site of its own. */
#pragma once

#include "sites/sites.h"

/* The module is normalised. One without markers stays as it is. */
bool label_sites_resolve(LLVMModuleRef module, Error *error);

typedef struct {
  uint64_t key;   /* of a label */
  unsigned sides; /* bit N is set if the site's outcome N covers it */
} LabelMark;

typedef Vec(LabelMark) LabelMarks;

/* Replaces `marks` with those of a terminator. */
void label_sites_read(LLVMValueRef terminator, LabelMarks *marks);
