/* A relay: a search for labels that starts where one for branches alone has stopped.
 *
 * A program with thousands of labels runs several times slower with them, and most labels come with
 * their branch. So the plain program runs the first leg: on a large library, it alone covers more
 * labels than the labelled one does in the same time. */
#pragma once

#include "search/search.h"

/* Whether the search's program has so many labels. */
bool relay_pays(const Search *search);

/* Takes over the seeds, words, faults and counts of `first`, which has been finished, and which
 * wrote to the same output folder. */
bool relay_take_over(Search *search, const Search *first, Error *error);
