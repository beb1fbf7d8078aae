/* What is known so far of a program's operations: how close each has come to a fault, what was
 * tried on it, and which inputs wait to be solved from. Threads may share one. */
#pragma once

#include "abi/check.h"
#include "base/map.h"
#include "base/random.h"
#include "base/vec.h"

typedef struct Ledger Ledger;

typedef Vec(CheckRecord) CheckRecords;

Ledger *ledger_new(void);
void ledger_free(Ledger *ledger);

/* Whether to try what `key` stands for once more: surely at first, and then ever less often. */
bool ledger_may_try(Ledger *ledger, uint64_t key, Random *random, uint32_t *tries);

/* Counts a suspect of the kind that `key` stands for, and tells whether it is one of the first. */
bool ledger_may_suspect(Ledger *ledger, uint64_t key);

typedef enum {
  GAIN_NONE,
  GAIN_SLIGHT,    /* less headroom than ever before at some operation */
  GAIN_HEADROOM,  /* by a power of two */
  GAIN_OPERATION, /* one that never ran before, or never on such an object */
} Gain;

/* Takes in the closest visits of a run. */
Gain ledger_note_run(Ledger *ledger, const CheckRecords *checks);

/* Has an input wait its turn. Those with the greatest gain come first, and among them the rarest
 * and the cheapest. */
typedef struct {
  Gain gain;
  double bits;   /* the rarity of the code that it was the first to reach, or 0 */
  uint32_t cost; /* accesses in a run */
} Promise;

void ledger_queue(Ledger *ledger, const Bytes *input, Promise promise);

/* The next input. When none waits, one that has had its turn; false if there is none at all. */
bool ledger_next(Ledger *ledger, Random *random, Bytes *input);

/* Keeps the shortest stretch of input that leads to each release. */
void ledger_add_release(Ledger *ledger, const CheckRecord *release, const uint8_t *bytes,
                        size_t size);

/* Gives one for blocks of that origin, and returns its key; 0 if there is none. */
uint64_t ledger_pick_release(Ledger *ledger, uint32_t origin, Random *random, Bytes *bytes);
