/* The parts of an input that trimming tries to do without. */
#pragma once

#include "concolic/places.h"
#include "corpus/minimise.h"

/* The largest turns of a parser's loops, less those that differ from another by little. */
void cuts_add_turns(const ParsePlaces *places, Cuts *cuts);

/* The trace's names, each to be replaced by the plainest one. */
void cuts_add_names(const Trace *trace, const Sites *sites, Cuts *cuts);

/* A few equal blocks, for an input of that size. */
void cuts_add_blocks(size_t size, Cuts *cuts);

/* Ever shorter tails that lie beyond `end`, with at least a byte left after that. */
void cuts_add_tails(uint32_t end, uint32_t size, Cuts *cuts);

/* Such tails in even steps, for an input that has many bytes beyond `end`. */
void cuts_add_even_tails(uint32_t end, uint32_t size, Cuts *cuts);

/* Sorts the largest first, and drops all but as many as one round tries. */
void cuts_keep_largest(Cuts *cuts);
