/* Edits by the turns and fragments of an input. Each changes the candidate, and returns
 * where the change ends; 0 if it found nothing to do. The trace must have places. */
#pragma once

#include "search/mutators/mutation.h"

size_t splice_insert_turn(Mutation *mutation);
size_t splice_borrow_detour(Mutation *mutation);
size_t splice_double_turn(Mutation *mutation);
size_t splice_remove_turn(Mutation *mutation);
