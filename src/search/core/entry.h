/* An entry is an input that showed something new, and that the search will go on from. */
#pragma once

#include "corpus/seeds.h"
#include "run/executor.h"
#include "search/core/parts.h"

/* How telling the thing is that an input was the first to show. */
typedef enum {
  RANK_NONE,
  RANK_POINT,    /* a point, or one before any message of failure */
  RANK_PROGRESS, /* a point in a valid or a faulting run, or a step that the probe cannot see */
  RANK_CONTEXT,  /* a point in a new context, before any message */
  RANK_TABLE,    /* a new entry of a table, likewise */
  RANK_REST,     /* a new context after one, or a higher count */
  RANK_COUNT
} Rank;

typedef struct {
  unsigned place;       /* in the order of ranks; 0 is the most telling */
  bool is_urgent;       /* it is visited before all other work, and again later */
  bool gives_fragments; /* its parts are worth splicing into other inputs */
} RankTraits;

extern const RankTraits rank_traits[RANK_COUNT];

static inline bool rank_is_urgent(Rank rank) {
  return rank_traits[rank].is_urgent;
}

static inline bool rank_beats(Rank rank, Rank other) {
  return rank_traits[rank].place < rank_traits[other].place;
}

/* How a candidate was made. */
typedef struct {
  PartId maker;
  Source source;
  uint32_t focus;  /* where the change ends */
  uint32_t word;   /* so many bytes before that belong in the dictionary, if they lead anywhere */
  bool is_keyword; /* the program compared the input with that word, so less proof will do */
  bool is_step;    /* it gets one step further, though the probe may see nothing new */
  bool
      is_parsed; /* a parser that had not failed yet asked for it, so lookahead may go on from it */
} Origin;

/* It belongs to one worker until its first visit is over, and is constant after. */
typedef struct {
  Bytes input;
  Origin origin;
  Rank rank;
  PartId kept_by;        /* the feedback that gave it that rank */
  Findings new_features; /* what trimming must keep, the most telling first */
  Finding witnessed;     /* one of those, which it stays a witness of; zeroed if there was none */
  Indices beside;        /* the other sides of those, as far as they were uncovered then */
  bool is_valid, faults;
  bool is_seed; /* it reached a point that no seed covered */
  bool is_trimmed;
  bool is_sample;       /* it is to be carved, and its pieces take its place; see stages/carve.c */
  bool is_of_large;     /* it is a piece of a sample that is too large for a fuzzer */
  bool is_widest;       /* it was kept for that alone; see feedback/widest.c */
  uint32_t nanoseconds; /* that a run takes */
  uint32_t distance;    /* to the nearest target, or MODEL_NONE */
  uint32_t pressed;     /* an outcome to solve for in any case, plus one */

  _Atomic uint32_t promise; /* how many of `beside` were still uncovered after its last visit */

  /* The schedule's, under its lock. */
  uint32_t visits;
  double work;         /* seconds of the later ones, which is much if what is made of it is slow */
  uint32_t holders;    /* its queue, the pools that it is in, and the workers that visit it */
  uint32_t generation; /* restarts before it was added */
} Entry;

typedef Vec(Entry *) Entries;

/* A copy of `model` on the heap, which takes over its features and has a copy of the input. */
Entry *entry_new(Entry model, const uint8_t *input, size_t size);
void entry_free(Entry *entry);
