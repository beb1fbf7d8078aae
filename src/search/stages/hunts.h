/* Chooses what the stage `pursue` goes after. Some quarries are met by every input and can never be
 * caught, and others by one input in a thousand. So a worker remembers those that it has met, with
 * an input for each, and they take turns. */
#pragma once

#include "concolic/quarry.h"
#include "search/exec/runner.h"

typedef struct {
  Quarry quarry;
  Bytes first;   /* the entry in which it was last met */
  Bytes nearest; /* that any pursuit has come */
  double width;  /* of the gap there; 0 for a hunt that is over */
} Hunt;

typedef struct Hunts Hunts;

Hunts *hunts_new(void);
void hunts_free(Hunts *hunts);

/* One of the least pursued quarries, of the runner's trace or remembered; NULL if there is none. */
Hunt *hunts_choose(Hunts *hunts, Runner *runner, const Tally *tries);

/* How often any worker has pursued it. */
uint32_t hunts_tries(const Tally *tries, const Hunt *hunt);

/* Notes that a pursuit has ended at `input`, with a gap of that width. */
void hunts_note(Tally *tries, Hunt *hunt, const Bytes *input, double width);
