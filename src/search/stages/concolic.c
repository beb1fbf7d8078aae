/* Concolic execution of a new entry: a generational search, as in SAGE, where one trace gives a
 * candidate for every branch that is worth turning. */
#include "search/stages/expand.h"

static void run(Stage *stage, Entry *entry) {
  expand_entry(stage, entry, PASS_FIRST, stage_sink(stage), false);
}

const StageKind stage_concolic = {.pool = POOL_NEW, .run = run};
