/* Shows how a search is going: one live line on a terminal, and otherwise a plain line now and
 * then. */
#pragma once

#include "search/search.h"

typedef struct {
  Search *search;
  bool is_live, is_shown;
  double next_line; /* seconds into the search */
} Progress;

/* Whether standard error is a terminal that can be drawn on. */
bool progress_can_be_live(void);

Progress progress_new(Search *search);

/* A Budget's tick, with a Progress as its context. */
bool progress_tick(void *context);

/* Takes the live line away. */
void progress_clear(Progress *progress);
