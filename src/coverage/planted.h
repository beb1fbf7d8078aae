/* The experiment of the rare-path coverage paper: plant faults, replay a corpus in the order it was
 * found, and see how far each measure jumps when a fault first fires.
 *
 * A fault is two *blocks*, and fires in a run that enters the second some time after the first. A
 * block is code to which only input-dependent outcomes lead. The recorder sees which faults a run
 * would fire, so the program stays as it is and one replay serves them all. */
#pragma once

#include "coverage/coverage.h"

#define FAULT_UNFIRED UINT32_MAX

typedef struct {
  uint32_t function;
  Place place; /* where its code starts */
  uint32_t column;
} FaultBlock;

typedef struct {
  uint32_t first, second;  /* blocks */
  uint32_t input;          /* the first that fires it, or FAULT_UNFIRED */
  double log2_probability; /* of that input's path, the rarest if it has several; NAN if none */
} Fault;

typedef struct {
  Vec(FaultBlock) blocks;
  uint32_t *block_of_outcome; /* or POINTS_NONE */
  Vec(Fault) faults;
} PlantedFaults;

/* With the program's blocks, and no faults yet. */
PlantedFaults planted_new(const Coverage *coverage);
void planted_free(PlantedFaults *faults);

/* Plants a fault on every ordered pair of blocks or, if those are more than `limit`, on so many
 * that are drawn by `seed`. */
void planted_draw(PlantedFaults *faults, size_t limit, uint64_t seed);

/* Plants one on FILE:LINE,FILE:LINE. A FILE may lack leading directories, and a LINE may be
 * followed by :COLUMN. Fails if no block starts there. */
bool planted_add(PlantedFaults *faults, const char *pair, Error *error);

/* Finds the input that first fires each, among those that the coverage has measured. */
bool planted_replay(PlantedFaults *faults, const Coverage *coverage, Error *error);
