/* The parts of the search, a row each. A row gives a part its name, its switch (--disable) and its
 * counters in run.json. docs/design.md shows how to add one.
 *
 * ROW(ID, NAME, TECHNIQUE, SUMMARY): TECHNIQUE is the field of `techniques` in run.json that counts
 * the candidates which the part itself makes; NULL if it makes none. */
#pragma once

#include "base/error.h"

/* What is done with an entry: `stage_NAME` in stages/NAME.c. A first visit goes in this order. */
#define STAGES(ROW)                                                                                \
  ROW(PART_CARVE, carve, "trim", "cuts a sample down to small inputs that reach the same")         \
  ROW(PART_TRIM, trim, "trim", "shortens a new input, and makes its names alike")                  \
  ROW(PART_LIGHTEN, lighten, "trim", "lowers the numbers that only make it slow")                  \
  ROW(PART_SURVIVE, survive, "value", "changes the bytes that a crash comes from, to get past it") \
  ROW(PART_CONCOLIC, concolic, NULL, "traces a new input, and runs the mutators on the trace")     \
  ROW(PART_OPTIONS, options, "options", "with @options, finds them, and tries them on a new seed") \
  ROW(PART_COMBINE, combine, "options", "with @options, edits the command of an old input")        \
  ROW(PART_REVISIT, revisit, NULL, "does so again for an old input")                               \
  ROW(PART_HAVOC, havoc, "havoc", "mutates at random")                                             \
  ROW(PART_RARE, rare, "rare", "mutates a rare input in the bytes that its outcome leaves free")   \
  ROW(PART_GROW, grow, "splice", "adds fragments to the widest inputs")                            \
  ROW(PART_LOOKAHEAD, lookahead, NULL, "takes a few steps that show nothing new")                  \
  ROW(PART_DESCEND, descend, "dive", "passes the check that failed last, again and again")         \
  ROW(PART_PURSUE, pursue, "dive", "narrows the gap at one comparison of decoded data or a count") \
  ROW(PART_FAULTS, faults, "fault", "in a campaign, aims at faults on the paths that are covered")

/* How candidates are made from a trace: `mutator_NAME` in mutators/NAME.c. */
#define MUTATORS(ROW)                                                                              \
  ROW(PART_BRANCH, branch, "branch", "solves for the other sides of a branch")                     \
  ROW(PART_TOKEN, token, "token", "puts in the text that the input was compared with")             \
  ROW(PART_LOOKUP, lookup, "token", "puts in the keys of a table that a name was looked up in")    \
  ROW(PART_COMPARE, compare, "value", "solves a comparison inside a library function")             \
  ROW(PART_INFLATE, inflate, "value", "stores the data of a stream that zlib inflates as it is")   \
  ROW(PART_EXTREME, extreme, "value", "gives sizes and offsets extreme values")                    \
  ROW(PART_RELOCATE, relocate, "value", "moves data to where an offset can reach it")              \
  ROW(PART_STATE, state, "value", "steps a table-driven machine")                                  \
  ROW(PART_OPERAND, operand, "value", "replaces a comparison's operand where the input has it")    \
  ROW(PART_NAME, name, "name", "gives one name the text of another")                               \
  ROW(PART_PAD, pad, "splice", "adds hundreds of zeros or ones")                                   \
  ROW(PART_SPLICE, splice, "splice", "inserts, repeats and removes fragments")                     \
  ROW(PART_ENDING, ending, "splice", "ends an input that stops short as others ended")

/* What counts as new: `feedback_NAME` in feedback/NAME.c. */
#define FEEDBACKS(ROW)                                                                             \
  ROW(PART_EDGES, edges, NULL, "a branch outcome that no run has taken")                           \
  ROW(PART_VALIDITY, validity, NULL,                                                               \
      "an outcome before any message of failure, or in a valid run")                               \
  ROW(PART_CONTEXTS, contexts, NULL, "an outcome under new callers")                               \
  ROW(PART_COUNTS, counts, NULL, "an outcome more often than before")                              \
  ROW(PART_TABLES, tables, NULL, "a new entry of a constant table")                                \
  ROW(PART_LABELS, labels, NULL, "a label, with --labels")                                         \
  ROW(PART_STEPS, steps, NULL, "one more keyword or byte matched, which no counter shows")         \
  ROW(PART_WIDEST, widest, NULL, "more functions at work than in any valid input of its size")     \
  ROW(PART_TARGETS, targets, NULL, "nearness to a --target")

/* What serves the other parts. Each is asked for by its ID where it applies. */
#define SUPPORTS(ROW)                                                                              \
  ROW(PART_EXTEND, extend, "branch",                                                               \
      "traces an input again with filler, if the program wants more")                              \
  ROW(PART_LENGTHS, lengths, NULL, "keeps length fields true as candidates grow and shrink")       \
  ROW(PART_CHECKSUMS, checksums, NULL, "bypasses checksums, and repairs what is kept")             \
  ROW(PART_KEYWORDS, keywords, NULL, "learns the keywords that are matched byte by byte")          \
  ROW(PART_Z3, z3, NULL, "asks Z3 what the solver's own layers cannot answer")                     \
  ROW(PART_BOUNDS, bounds, NULL, "solves for offsets, lengths, sizes and divisors that fault")     \
  ROW(PART_LOOPS, loops, NULL, "pushes what loops count past the end of an object")                \
  ROW(PART_LIFETIMES, lifetimes, NULL, "releases a block before its use")                          \
  ROW(PART_HEADROOM, headroom, NULL, "goes on from inputs that come closer to a fault")            \
  ROW(PART_SAMPLES, samples, NULL, "gives the sanitizers inputs whose set of edges is new")        \
  ROW(PART_CALLS, calls, NULL, "takes a run as valid only if the harness makes all of its calls")  \
  ROW(PART_PROMISE, promise, NULL, "goes back most to inputs that have uncovered outcomes beside") \
  ROW(PART_SNAPSHOT, snapshot, NULL, "starts each run where it first touches the input")           \
  ROW(PART_PASSES, passes, NULL, "ends a run whose first pass over the input shows nothing new")   \
  ROW(PART_RESTART, restart, NULL, "forgets what was seen after a long time without a find")

#define PART_ID(id, ...) id,
typedef enum {
  PART_NONE, /* the first inputs, and those that are given */
  STAGES(PART_ID) MUTATORS(PART_ID) FEEDBACKS(PART_ID) SUPPORTS(PART_ID) PART_COUNT
} PartId;
#undef PART_ID

typedef struct {
  const char *name, *kind, *technique, *summary;
} Part;

extern const Part parts[PART_COUNT];

/* A zeroed one is empty. */
typedef struct {
  bool has[PART_COUNT];
} PartSet;

/* Adds the parts that a list names, with commas between. */
bool parts_parse(const char *list, PartSet *set, Error *error);

typedef struct {
  uint64_t runs;  /* of distinct inputs */
  uint64_t finds; /* of those, the ones that reached a new point */
} Yield;

/* One part's counters. Each worker has its own. */
typedef struct {
  uint64_t uses; /* a stage's visits, a feedback's entries, or how often another part was applied */
  Yield made;    /* by the part itself */
  Yield led_to;  /* by other parts: during a stage, or from an entry that a feedback kept */
} PartCounts;

void part_counts_add(PartCounts *sum, const PartCounts *more);
