/* Concolic execution of an old entry. Other events are drawn this time, and there are more
 * fragments and words to put in than at its first visit. */
#include "search/stages/expand.h"

static void run(Stage *stage, Entry *entry) {
  expand_entry(stage, entry, PASS_AGAIN, stage_sink(stage), false);
}

const StageKind stage_revisit = {.pool = POOL_VISITED, .run = run};
