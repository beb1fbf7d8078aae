/* The search's side of crashes and hangs: which are worth handing to the store. Threads may share a
 * Suspects. */
#pragma once

#include "crashes/store.h"
#include "search/exec/runner.h"

typedef struct Suspects Suspects;

Suspects *suspects_new(const Setting *setting);
void suspects_free(Suspects *suspects);

/* Has a crash or a hang looked into, unless enough like it were. One that `is_new` reached a point
 * that none before it did, or happened in a fresh process. */
void suspects_note(Runner *runner, const Job *job, const uint8_t *input, bool is_new);

/* The next of the runner's suspects that turned out to be only slow, having looked into those
 * before it. Returns false once none is left. The caller frees the input. */
bool suspects_settle(Runner *runner, Bytes *slow);

/* Says, by the first cause, why no run ended well. Returns false if there is no cause. */
bool suspects_explain(Suspects *suspects, Error *error);

/* Without a store: the inputs that crashed or ran long in a new way since the last call. */
InputList suspects_take(Suspects *suspects);
