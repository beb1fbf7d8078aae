/* Whether an instruction, with all that it calls, may change what a load reads. It may answer yes
 * wrongly, and no only where the program breaks the assumption of flow/cells.h. */
#pragma once

#include "blockers/flow/dataflow.h"

typedef struct Writes Writes;

Writes *writes_new(const Dataflow *flow);
void writes_free(Writes *writes);

bool writes_may_change(Writes *writes, LLVMValueRef instruction, LLVMValueRef load);
