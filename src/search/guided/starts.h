/* For each outcome, the first seed that took it. A path starts from the one of these that shares
 * most with it, and so need not be solved from its beginning again. Threads may share them. */
#pragma once

#include "search/core/entry.h"

typedef struct Starts Starts;

Starts *starts_new(size_t outcome_count);
void starts_free(Starts *starts);

/* `findings` lists every feature of the input's run. */
void starts_add(Starts *starts, const Bytes *input, uint32_t focus, const Findings *findings);

/* Calls `take` with the seeds of the last of these outcomes that have any, up to `limit` seeds. */
void starts_list(Starts *starts, const Indices *outcomes, size_t limit,
                 void take(void *context, const Bytes *input, Origin origin), void *context);
