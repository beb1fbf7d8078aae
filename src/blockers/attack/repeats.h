/* Longer copies of an input, each with one piece repeated. Buffers, stacks and counters that have
 * to fill show the search nothing new on the way, so it seldom gets there by itself. */
#pragma once

#include "corpus/input_list.h"

/* Adds at most `limit` of them, none above `max_size`. */
void repeats_add(const Bytes *input, size_t max_size, size_t limit, InputList *list);
