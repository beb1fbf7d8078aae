/* A point is a place where labels are checked: the values to catch there, and predicates over them.
 *
 * A predicate is a small term. The one term is printed as C, printed for people, and handed to the
 * prover, so the three cannot drift apart. */
#pragma once

#include "labels/criteria.h"
#include "labels/syntax.h"
#include "spelling/spelling.h"

/* Indexes a point's terms. */
typedef uint32_t TermId;
enum { TERM_FALSE, TERM_TRUE };

typedef enum {
  TERM_CONSTANT, /* `value` */
  TERM_OPERAND,  /* catch number a */
  TERM_ATOM,     /* catch number a was evaluated, and its truth is `value` */
  TERM_NOT,
  TERM_AND,
  TERM_OR,
  TERM_PROVIDED, /* a and b, where a goes without saying for a reader */
  TERM_COMPARE,  /* `value` holds RELATION_ bits */
  TERM_NEGATIVE, /* the top bit of a is set */
  TERM_ADD,      /* these wrap around */
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_DIVIDE, /* by 1 unless the term `value` is true */
  TERM_SHIFT_LEFT,
  TERM_SHIFT_RIGHT,
} TermOp;

typedef struct {
  TermOp op;
  Scalar type;
  TermId a, b;
  uint64_t value;
} Term;

/* How a value gets into its temporary. */
typedef enum {
  CATCH_RESULT,   /* it is the point's own node, whose value the program then takes from there */
  CATCH_IN_PLACE, /* where the program evaluates it */
  CATCH_AGAIN,    /* by a copy of its text, after the point's node */
} CatchMode;

typedef struct {
  const Syntax *node;
  CatchMode mode;
  Scalar type;    /* of the temporary */
  bool is_truth;  /* only whether it is zero is kept */
  TermId reached; /* when it is evaluated */
} Catch;

typedef struct {
  Criterion criterion;
  TermId predicate;
  char mutation[12];
  uint32_t label; /* its index in the table */
} Objective;

typedef struct {
  /* The checks follow this node if it has a catch, which comes first, and otherwise precede it. */
  const Syntax *node;
  const Syntax *subject; /* what the labels are about: `node`, or the += that holds it */
  Vec(Catch) catches;
  Vec(Term) terms;
  Vec(Objective) objectives;
} Point;

typedef Vec(Point) Points;

Point point_new(const Syntax *node);
void point_free(Point *point);

/* Adds a catch that is always reached, and returns its number. */
uint32_t point_catch(Point *point, const Syntax *node, CatchMode mode, Scalar type, bool is_truth);
void point_aim(Point *point, Criterion criterion, TermId predicate);
void point_aim_at_mutant(Point *point, Criterion criterion, TermId predicate, const char *original,
                         const char *mutant);

/* These fold what is constant. */
TermId term_constant(Point *point, Scalar type, uint64_t value);
TermId term_operand(Point *point, uint32_t number);
TermId term_atom(Point *point, uint32_t number, bool truth);
TermId term_not(Point *point, TermId a);
TermId term_and(Point *point, TermId a, TermId b);
TermId term_or(Point *point, TermId a, TermId b);
TermId term_provided(Point *point, TermId guard, TermId a);
TermId term_compare(Point *point, unsigned relations, TermId a, TermId b);
TermId term_negative(Point *point, TermId a);
TermId term_arithmetic(Point *point, TermOp op, TermId a, TermId b, TermId divisible);

/* Whether the term is a constant, or an operand that is one. */
bool term_is_known(const Point *point, TermId id, uint64_t *value);

/* Adds a predicate as a reader wants it, in terms of the source. */
/* With a `speller`, macros are left as they were written. */
void term_add_description(const Point *point, const Unit *unit, Speller *speller, TermId id,
                          Text *text);

/* Adds it as C without branches. `names` has each catch's temporary. */
void term_add_code(const Point *point, char *const *names, TermId id, Text *text);

/* Sets the entry of each catch whose temporary the code reads. */
void term_mark_catches(const Point *point, TermId id, bool *used);
