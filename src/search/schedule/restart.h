/* What follows when a search has long found nothing: a restart, or its end.
 *
 * The first input to show a feature is the only one kept for it, and may be a poor one to go on
 * from. After a restart all but what is covered counts as new again, so that other inputs can take
 * the place of those that led nowhere. */
#pragma once

#include <stdbool.h>

/* Seconds of work by all workers. A zeroed one is a search's start. */
typedef struct {
  double work;
  double at_last_find, at_last_restart;
} Idleness;

bool restart_is_due(const Idleness *idleness);

/* Whether a search that may end by itself should. */
bool restart_is_hopeless(const Idleness *idleness);
