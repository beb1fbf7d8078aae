/* Which of two entries of one rank should go first. */
#pragma once

#include "search/core/entry.h"

/* What a worker knows of an entry, beyond the entry itself. */
typedef struct {
  double typical_run;    /* in seconds */
  double frontier_score; /* beside its new features */
} Appraisal;

/* For a first visit, in bits; higher goes first. More new features are better, and so are fewer
 * bytes, a quicker run, validity, and above all nearness to a target. */
double ranking_priority(const Entry *entry, Appraisal appraisal);

/* Whether it is far longer or slower than is typical, so that it must not hold up the others. */
bool ranking_is_heavy(const Entry *entry, double typical_size, double typical_run);

/* For another visit; lower goes first. It is the work that the entry will have had by then. */
double ranking_wear(const Entry *entry);
