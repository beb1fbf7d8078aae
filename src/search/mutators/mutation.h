/* What a mutator works with: one trace, and a sink for the candidates that it makes of it.
 *
 * A trace has thousands of events, and nearly all were seen in the traces before. So each thing
 * that can be tried has a key, and the odds of trying it fall with the times that it was tried:
 * what is new or rare gets its turn at once, and what is common still now and then. */
#pragma once

#include "concolic/events.h"
#include "concolic/lengths.h"
#include "concolic/places.h"
#include "concolic/repair.h"
#include "search/core/pace.h"
#include "search/core/tally.h"
#include "search/core/words.h"
#include "search/feedback/frontier.h"
#include "search/mutators/fragments.h"
#include "solver/candidate.h"

/* Whether to solve for a side of a branch: as often as usual, in any case, or not at all. */
typedef enum { ADVICE_NONE, ADVICE_PRESS, ADVICE_LEAVE } Advice;

/* Takes candidates. */
typedef struct {
  void (*take)(void *context, const Bytes *candidate, Origin origin);
  void *context;
  /* For a sink that wants certain sides; otherwise NULL. */
  Advice (*advise)(void *context, const Event *branch, uint32_t outcome);
} Sink;

typedef enum {
  PASS_FIRST,     /* the entry's first visit */
  PASS_AGAIN,     /* a later one */
  PASS_LOOKAHEAD, /* it is no entry, only a step of the lookahead stage */
} Pass;

/* One worker's means of mutating, which outlast a trace. */
typedef struct {
  const Setting *setting;
  Tally *tries; /* by key; these three are shared with the other workers */
  Fragments *fragments;
  Words *words;
  Frontier *frontier;
  Solver *solver;
  Random *random;
  Pace *pace;
  PartCounts *counts;
  const Bypasses *bypasses;
  uint8_t *watched; /* the tracer's; see TraceArea */
} Means;

/* The event that was drawn from those that ask the same, and their weight in all. */
typedef struct {
  uint32_t event, weight;
} Draw;

/* A zeroed one, given its means and a trace, is ready for mutation_begin. */
typedef struct {
  Means means;
  const Trace *trace; /* of the entry, perhaps with filler added */
  Spans spans;        /* the trace's length fields */
  ParsePlaces places; /* and its parse states */

  const Entry *entry;
  Pass pass;
  Sink sink;
  uint8_t filler;
  double boldness;   /* scales the patience with every key */
  uint32_t attempts; /* keys that were tried */

  /* Where the walk over the trace is. */
  PartId maker;
  bool is_clean;      /* no message of failure has come yet */
  bool is_at_front;   /* the event is about the first bytes after the change that made the entry */
  uint32_t cursor;    /* how far into the input the program has looked */
  uint32_t last_byte; /* the offset of the one that it looked at last */

  Bytes candidate; /* the one being made */
  Bytes fragment;  /* the last that was picked */
  Answer answer;
  Map scratch;
  Map searches; /* through tables of names, that this walk has tried */
  Vec(Draw) draws;
  Bytes is_drawn; /* for each event */
} Mutation;

void mutation_begin(Mutation *mutation, const Entry *entry, Pass pass, Sink sink);
void mutation_free(Mutation *mutation);

/* These bring `spans` and `places` up to date with the trace. */
void mutation_find_lengths(Mutation *mutation);
void mutation_find_places(Mutation *mutation);

/* Whether to try what `key` stands for once more. If so, `*tries` is how often it was before.
 * `keenness` is usually 1, and more for what is worth more patience. */
bool mutation_may_try(Mutation *mutation, uint64_t key, Urgency urgency, double keenness,
                      uint32_t *tries);

/* A key for one of the values that `family` is compared with, up to a number of values that tables
 * stay below and hashes do not; `family` itself for the rest. `*is_new` tells a value that has not
 * come before from the family's first. */
uint64_t mutation_key_for_value(Mutation *mutation, uint64_t family, uint64_t value, bool *is_new);

/* Solves for a goal, and on success makes the candidate the answer. */
bool mutation_solve(Mutation *mutation, Goal goal, bool is_worth_z3, Change *change);

/* Solves for a node to have a value, and offers the answer. */
void mutation_offer_value(Mutation *mutation, NodeId node, uint64_t value, bool is_step);

bool mutation_has_grown_much(const Mutation *mutation);

/* Makes the candidate the traced input, to be edited. */
static inline Bytes *mutation_copy_input(Mutation *mutation) {
  candidate_set(&mutation->candidate, mutation->trace->input.items, mutation->trace->input.count);
  return &mutation->candidate;
}

/* Picks into `fragment`. Returns false if there is none. */
bool mutation_pick_fragment(Mutation *mutation, uint64_t state, FragmentKind kind);

/* Hands the candidate to the sink, as it is. */
void mutation_offer(Mutation *mutation, Origin origin);

/* Likewise for one in which a single part was replaced, so that its length fields can follow. */
void mutation_offer_edited(Mutation *mutation, Origin origin);
