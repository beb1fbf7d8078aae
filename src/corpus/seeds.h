/* The seeds of one search, and the points that they cover.
 *
 * Points are numbers below a given count; what they stand for is the caller's business. A seed is
 * written to the output folder as soon as it is added. Threads may share the set, but for the
 * functions at the end of this file. */
#pragma once

#include "corpus/output.h"

#include <stdatomic.h>

typedef enum {
  SOURCE_SEARCH,
  SOURCE_GIVEN,  /* the user has it already, so it is not written */
  SOURCE_OUTPUT, /* a seed of an earlier run, which stays whatever is found */
} Source;

typedef struct {
  Indices points; /* sorted and distinct, once it is in the set */
  Source source;
  bool is_valid;
  bool is_pinned; /* it is wanted for itself, whether or not others cover the same */
  bool is_spare;  /* it is added even so, for minimising to choose in place of a larger one */
  double seconds; /* when it was found */
  char *path;     /* if it was read on resuming, as the user may add files of any name; or NULL */

  /* The set fills these in. */
  Sha1 name;
  uint32_t size;
  Bytes input; /* only if there is no output folder */
  bool is_dropped;
  uint64_t command; /* a hash of its options; 0 if it has none */
} Seed;

typedef struct {
  size_t seeds;          /* in the set, dropped ones too */
  size_t distinct;       /* of those, the ones that covered a new point */
  size_t files, resumed; /* in the output folder; of those, from earlier runs */
  size_t branches;       /* covered points that are branch outcomes */
  size_t branches_given; /* of those, first covered by a given input */
  double last_find;
} SeedCounts;

typedef struct Seeds Seeds;

/* `is_branch` has an item for each point, and must outlive the set. Without an `output`, the seeds
 * are kept in memory. */
Seeds *seeds_new(const Output *output, uint32_t point_count, const bool *is_branch);
void seeds_free(Seeds *seeds);

typedef enum {
  SEED_REDUNDANT,
  SEED_MERGED, /* it is there already, and took other points then */
  SEED_ADDED,
  SEED_UNWRITTEN, /* see the error */
} SeedFate;

/* Takes over the seed's `points` and `path`. Unless it is redundant, `*number` is its place. */
SeedFate seeds_add(Seeds *seeds, Seed seed, const Bytes *input, uint32_t *number, Error *error);

SeedCounts seeds_count(Seeds *seeds);

/* A flag for each point and for one more, which is only ever set. It is read without the lock. */
const _Atomic uint8_t *seeds_covered(const Seeds *seeds);
size_t seeds_covered_count(const Seeds *seeds);

/* These are for when no other thread uses the set. */

/* The result holds until a seed is added. */
const Seed *seeds_at(const Seeds *seeds, size_t number);
bool seeds_read(const Seeds *seeds, size_t number, Bytes *input, Error *error);

/* Says how many files the output folder holds, which need not all have become seeds. */
void seeds_set_files(Seeds *seeds, size_t files, size_t resumed);

/* Makes a seed whose file was there already this run's own, so that minimising may remove it. */
void seeds_claim(Seeds *seeds, size_t number, double seconds);

/* If `input` is a given seed, writes it, and counts it as found by the search. */
bool seeds_adopt(Seeds *seeds, const Bytes *input, Error *error);

/* Removes those of this run's seeds that others make redundant. Points from `first_ignored` on need
 * no seed. One with options never takes the place of one without, and no command stays just for a
 * point that is like another: `like` has for each point the first of its kind, or is NULL. */
void seeds_minimise(Seeds *seeds, uint32_t first_ignored, const uint32_t *like);
