/* From the trace of a checking tracer to candidates that may fault.
 *
 * Nothing here runs the program. Most parts pose *questions*: a value that some expression should
 * have at one point of the path. One walk along the trace then answers them all. */
#pragma once

#include "concolic/faults/journal.h"
#include "concolic/lengths.h"
#include "solver/solver.h"

/* The bytes of the input from `start` up to, but not including, `end`. */
typedef struct {
  uint32_t start, end;
} Stretch;

typedef enum {
  METHOD_NONE,    /* the input as it came */
  METHOD_SOLVE,   /* the stretch has new values */
  METHOD_RESIZE,  /* only the length is new */
  METHOD_REPEAT,  /* the stretch comes `count` more times */
  METHOD_MEASURE, /* once more, to see how much closer that comes */
  METHOD_RELEASE, /* the stretch was put in, to release a block that is used later */
} Method;

typedef struct {
  Method method;
  Stretch stretch;
  uint32_t count;
  uint32_t turns; /* how many more turns of a loop it is meant to take */
  bool is_step;   /* it may lead further, though its own run shows nothing new */
} Recipe;

typedef struct {
  Bytes input;
  Recipe recipe;
} FaultCandidate;

typedef Vec(FaultCandidate) FaultCandidates;

typedef struct {
  uint32_t event; /* the path is kept up to this one */
  NodeId node;
  uint64_t value;
  bool is_worth_z3;
  /* What the answer may need to read besides: `more` copies of a stretch, or else bytes. */
  Stretch unit;
  uint32_t more;
  uint32_t turns; /* as in a Recipe */
  bool is_step;   /* likewise */
} Question;

/* The ways of getting at a fault, each of which can be left out. */
typedef enum {
  WAY_SOLVE = 1,     /* offsets, lengths, divisors and sizes */
  WAY_PUSH = 2,      /* what loops count */
  WAY_LIFETIMES = 4, /* releases before uses */
  WAY_HEADROOM = 8,  /* going on from candidates that came closer */
} Way;

/* The caller sets the first group of fields, and zeroes the rest. */
typedef struct {
  Trace *trace; /* gains nodes */
  const Sites *sites;
  Solver *solver;
  Journal *journal;
  Random *random;
  size_t max_size;  /* of a candidate */
  unsigned ways;    /* a set of Ways */
  int64_t z3_steps; /* that are left to spend, as in SolverStatistics */

  FaultCandidates candidates;
  Spans spans;
  Vec(Question) questions;
  uint32_t first_fault; /* the event before which the trace itself faulted; UINT32_MAX if none */
  Bytes ends_loop;      /* for each event */
} Triggers;

/* Adds candidates. Those of METHOD_MEASURE are for the checks whose keys are in `movable`. */
void triggers_find(Triggers *triggers, const Map *movable);

/* repeats.c. Adds the input with `count` more copies of a stretch. */
void triggers_repeat(Triggers *triggers, Stretch unit, uint64_t count, Method method);

void triggers_clear_candidates(Triggers *triggers);
void triggers_free(Triggers *triggers);

/* sentence.c. What went wrong and how that was brought about, such as "index 16 of 16 bytes, from
 * input bytes 4 to 7". Without a `check`, the run crashed. The caller frees it. */
char *triggers_sentence(const CheckRecord *check, Recipe recipe);
