/* One round of concolic execution, which three stages share: traces an entry, as it is and with
 * room to grow, and has the mutators make candidates. */
#pragma once

#include "search/stages/stage.h"

/* With `only_events`, mutators that work on the whole trace are left out. Unless the pass is
 * PASS_AGAIN, the entry's checksums are repaired first. */
void expand_entry(Stage *stage, Entry *entry, Pass pass, Sink sink, bool only_events);
