/* Trades inputs with other fuzzers through a folder that they share, perhaps over a network.
 *
 * If it is an AFL++ sync folder, byway is one more member, with a queue of its own. Any other is a
 * flat corpus as libFuzzer keeps one, where files are named by content. Either way every file
 * appears whole and no two writers contend for a name, so there are no locks. */
#pragma once

#include "search/exchange.h"

typedef struct Peers Peers;

/* `output` tells this member from others, and from one run to the next. */
Peers *peers_join(const char *folder, const char *output, uint64_t max_size, Error *error);
void peers_leave(Peers *peers);

/* The inputs that others have added since the last call. */
InputList peers_fetch(Peers *peers);

/* Adds an input, unless the folder is known to have it. */
bool peers_give(Peers *peers, const Bytes *input, Error *error);

/* A search_run in which the search trades with the peers every few seconds. What it gets from them
 * counts as given. */
bool peers_search(Peers *peers, Search *search, Budget budget, Error *error);
