/* One walk over a trace, making candidates of its events. */
#pragma once

#include "search/internal.h"
#include "solver/candidate.h"

typedef enum {
  MANNER_FIRST,   /* the entry's first visit */
  MANNER_AGAIN,   /* a later one */
  MANNER_PASSING, /* it is no entry, only a step of a stroll */
} Manner;

typedef struct {
  Worker *worker;
  const Entry *entry;
  const Trace *trace; /* of the entry, perhaps with filler added */
  Manner manner;
  uint8_t filler;
  double keenness;    /* on the flip being weighed; usually 1 */
  uint32_t attempts;  /* so far */
  bool is_at_front;   /* the event is about the first bytes after the change that made the entry */
  bool is_clean;      /* no message of failure has come yet */
  uint32_t cursor;    /* how far into the input the program has looked */
  uint32_t last_byte; /* the offset of the one that it looked at last */
} Expansion;

/* How soon trying one thing again and again should tail off. */
typedef enum { URGENCY_LOW, URGENCY_USUAL, URGENCY_HIGH } Urgency;

/* Whether to try what `key` stands for once more. If so, `*tries` is how often it was before. */
bool expansion_may_try(Expansion *expansion, uint64_t key, Urgency urgency, uint32_t *tries);

/* Tells apart the values that `family` is compared with, up to a number that tables stay below and
 * hashes do not. Returns `family` itself for the rest. */
uint64_t expansion_vary_key(Expansion *expansion, uint64_t family, uint64_t value, bool *is_new);

/* Solves for a goal, and on success makes the candidate the answer. */
bool expansion_solve(Expansion *expansion, Goal goal, bool is_worth_z3, Change *change);

static inline bool expansion_has_grown_much(const Expansion *expansion) {
  enum { MUCH = 1024 };
  return expansion->worker->candidate.count > expansion->trace->input.count + MUCH;
}

/* Offers the candidate, with the lengths in it brought up to date. */
void expansion_offer(Expansion *expansion, Origin origin);

/* walk.c */
/* Tries events from number `first` on. */
void walk_trace(Expansion *expansion, size_t first);
/* One past the last byte that an event is about; 0 if it is about none. */
uint32_t walk_reach(const Trace *trace, const Event *event);

/* flips.c. Events with one slot ask the same, so only one of them is tried. */
uint64_t flips_slot(const Trace *trace, const Sites *sites, const Event *event);
void flips_try(Expansion *expansion, const Event *event);
void flips_assume(Worker *worker, const Event *event);

/* tokens.c */
void tokens_try(Expansion *expansion, const Event *event);
void tokens_rename(Expansion *expansion);
/* Adds to the dictionary the keywords that the trace matches a byte at a time. */
void tokens_collect(Expansion *expansion);

/* values.c */
void values_try(Expansion *expansion, const Event *event);

/* splice.c */
void splice_harvest(Expansion *expansion);
void splice_try(Expansion *expansion, unsigned count);
/* For one of the richest inputs: offers it with more in it, and with others' detours. */
void splice_enrich(Expansion *expansion);
/* Puts endings in the place of the filler, which starts at `end`. */
void splice_complete(Expansion *expansion, uint32_t end);
/* Ends the candidate, cut at `offset`, with what followed that label in a valid input. */
bool splice_finish(Worker *worker, uint64_t label, size_t offset);
