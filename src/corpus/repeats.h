/* Longer copies of an input, each with one piece repeated. Buffers, stacks and counters that have
 * to fill show the search nothing new on the way, so it seldom gets there by itself. */
#pragma once

#include "corpus/input_list.h"

/* Each adds at most `limit` copies, none above `max_size`. This one makes much more of each piece.
 */
void repeats_add(const Bytes *input, size_t max_size, size_t limit, InputList *list);

/* This one gives each word of the input every length up to a few dozen, and those around the usual
 * sizes of buffers, the shortest first. An off-by-one shows at exactly one of them. */
void repeats_add_each_length(const Bytes *input, size_t max_size, size_t limit, InputList *list);
