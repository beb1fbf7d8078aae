/* Collects from an entry's first trace what mutators will put into other inputs. The mutation's
 * places must be up to date. */
#pragma once

#include "search/mutators/mutation.h"

void harvest_fragments(Mutation *mutation);

/* From a trace with filler from `end` on: the turns that only now are seen to be over. */
void harvest_last_turns(Mutation *mutation, uint32_t end);

/* Adds to the dictionary the keywords that the trace matches a byte at a time. */
void harvest_keywords(Mutation *mutation);
