/* Hunts for faults, one input at a time: traces it, has triggers.h make candidates, and runs those
 * on the checker. One that faults there is a *suspect*, for a sanitizer to confirm. One that leaves
 * less headroom than any before waits for its own turn. A Hunt belongs to one thread. */
#pragma once

#include "concolic/faults/triggers.h"

/* What the pointers refer to must outlive the hunt. */
typedef struct {
  const Launch *launch;
  const Sites *sites;
  const char *checker, *tracer; /* of variant_checker and variant_checking_tracer */
  const atomic_bool *halt;      /* may be NULL */
  Journal *journal;
  Solver *solver;
  uint64_t seed;
  unsigned ways; /* a set of Ways */

  void *context;
  /* `sentence` is from triggers_sentence. */
  void (*suspect)(void *context, const Bytes *input, const char *sentence);
  /* Sees each candidate before it runs, and may mend its checksums. May be NULL. */
  void (*prepare)(void *context, Bytes *candidate);
  /* Sees each candidate that has reached a new operation, or `is_step` as in a Recipe. May be NULL.
   */
  void (*share)(void *context, const Bytes *candidate, bool is_step);
  /* Edits a candidate at random, for visits in which little is left to solve. May be NULL. */
  void (*mutate)(void *context, Bytes *candidate);
} HuntOptions;

typedef struct {
  uint64_t traces, nodes, runs, accesses;
  uint64_t gains; /* of at least GAIN_HEADROOM, by candidates */
} HuntCounts;

typedef struct Hunt Hunt;

Hunt *hunt_new(HuntOptions options, Error *error);
void hunt_free(Hunt *hunt);

/* Runs an input that others found, and has it wait for its turn if it `is_wanted` or comes closer
 * than any before. `bits` as in a Promise. */
bool hunt_take(Hunt *hunt, const Bytes *input, bool is_wanted, double bits, Error *error);

/* Solves from the input that is next in the journal, if there is one. Fails only if a variant can
 * no longer be started. */
bool hunt_visit(Hunt *hunt, Error *error);

HuntCounts hunt_counts(const Hunt *hunt);
