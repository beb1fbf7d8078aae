/* What is known so far of a program's operations: how close each has come to a fault, what was
 * tried on it, and which inputs wait to be solved from. Threads may share one. */
#pragma once

#include "abi/check.h"
#include "base/map.h"
#include "base/random.h"
#include "base/vec.h"

typedef struct Journal Journal;

typedef Vec(CheckRecord) CheckRecords;

Journal *journal_new(void);
void journal_free(Journal *journal);

/* Whether to try what `key` stands for once more: surely at first, and then ever less often. */
bool journal_may_try(Journal *journal, uint64_t key, Random *random, uint32_t *tries);

/* Counts a suspect of the kind that `key` stands for, and tells whether it is one of the first. */
bool journal_may_suspect(Journal *journal, uint64_t key);

typedef enum {
  GAIN_NONE,
  GAIN_SLIGHT,    /* less headroom than ever before at some operation */
  GAIN_HEADROOM,  /* by a power of two */
  GAIN_OPERATION, /* one that never ran before, or never on such an object */
} Gain;

/* Takes in the closest visits of a run. */
Gain journal_note_run(Journal *journal, const CheckRecords *checks);

/* Has an input wait its turn. Those with the greatest gain come first, and among them the rarest
 * and the cheapest. */
typedef struct {
  Gain gain;
  double bits;   /* the rarity of the code that it was the first to reach, or 0 */
  uint32_t cost; /* accesses in a run */
} Promise;

void journal_queue(Journal *journal, const Bytes *input, Promise promise);

/* The next input. When none waits, one that has had its turn; false if there is none at all. */
bool journal_next(Journal *journal, Random *random, Bytes *input);

/* Keeps the shortest stretch of input that leads to each release. */
void journal_add_release(Journal *journal, const CheckRecord *check, const uint8_t *bytes,
                         size_t size);

/* Gives one for blocks of that origin, and returns its key; 0 if there is none. */
uint64_t journal_pick_release(Journal *journal, uint32_t origin, Random *random, Bytes *bytes);
