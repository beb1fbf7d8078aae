/* A grammar while it is being written, callees first. */
#pragma once

#include "model/paths/grammar.h"
#include "model/paths/knowledge.h"

/* How a stretch may go on with no further outcome: a set of ENDING_HALT and of results. */
typedef SetId Endings;

/* Stretches of at least one outcome that go all the way through a function, and end alike. */
typedef struct {
  Endings endings;
  Symbol symbol;
} Crossing;

/* All that a caller needs to know of a function, or of all that one call may go to. */
typedef struct {
  Vec(Crossing) crossings;
  Endings silent; /* of the ways through it that have no outcome */
  Symbol begun;   /* all its stretches of at least one outcome, finished or not */
} Summary;

typedef struct {
  const Model *model;
  PathOptions options;
  Prover *prover;       /* NULL if infeasible paths are kept */
  uint32_t state_limit; /* how many sets of facts one step tells apart */
  /* Of each function, and after those, of functions for particular constant arguments. */
  Vec(Summary) summaries;
  Map summary_of_arguments; /* by a hash of the function and the constants */
  Map summary_of_call;      /* only of calls that pass constants which matter */
  Rules rules;
  uint32_t symbol_count;

  Sets sets; /* of endings, and of symbols */
  Map union_of_symbols;
  Vec(uint64_t) constants;
  Map number_of_constant;
} Outline;

static inline Symbol outline_symbol(Outline *outline) {
  return outline->symbol_count++;
}

/* Adds a rule: `head` is `left`, then `right` inside `call`. */
void outline_nest(Outline *outline, Symbol head, Symbol left, uint32_t call, Symbol right);

/* Adds a rule: `head` is `left`. */
void outline_include(Outline *outline, Symbol head, Symbol left);

/* A symbol for the stretches of all `symbols`, of which there is at least one. */
Symbol outline_union(Outline *outline, SetId symbols);

Endings outline_halt(Outline *outline);
Endings outline_endings(Outline *outline, const Results *results);

/* Replaces `results` with those among the endings, and tells whether one is a halt. */
bool outline_results(const Outline *outline, Endings endings, Results *results);

/* stretches.c: writes the rules of a function, and fills in a summary. With a `call`, which may be
 * NULL, they hold for the constants that this instruction passes. */
void stretches_add(Outline *outline, uint32_t function, LLVMValueRef call, Summary *summary);
