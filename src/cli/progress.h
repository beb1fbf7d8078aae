/* Shows how a search is going: one live line on a terminal, and otherwise a plain line now and
 * then. */
#pragma once

#include "search/search.h"

typedef struct {
  Search *search;
  bool is_live, is_shown;
  double next_line; /* seconds into the search */
} Progress;

Progress progress_new(Search *search);

/* A Budget's tick, with a Progress as its context. */
bool progress_tick(void *context);

/* Takes the live line away. */
void progress_clear(Progress *progress);

/* A number with commas between its thousands. */
typedef struct {
  char text[32];
} Grouped;

Grouped progress_grouped(uint64_t number);

/* From now on, Ctrl-C and SIGTERM set the flag that is returned. Another one, over a second
 * later, ends the tool. */
const volatile sig_atomic_t *progress_catch_interrupts(void);
