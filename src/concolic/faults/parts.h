/* What the parts of aim.h share. */
#pragma once

#include "base/hash.h"
#include "concolic/faults/aim.h"
#include "solver/candidate.h"

/* An input that has to grow by more than this is too slow to trace and to shorten. */
enum { GROWTH_LIMIT = 1 << 18 };

enum { SOME_MORE = 4096 }; /* bytes to add where it is not known how many will be read */

/* What is tried of an operation, each with its own count in the ledger. */
typedef enum {
  TRY_PAST_END,
  TRY_BEFORE_START,
  TRY_SHRINK,
  TRY_MEND,
  TRY_DIVISOR,
  TRY_FIELDS,
  TRY_LOOP,
  TRY_MEASURE,
  TRY_RELEASE,
} Try;

/* Whether to try it once more. `tries` may be NULL, and gets how often it was tried before. A
 * sanitizer stops at the first fault, so tries at an `event` after that one are counted apart. */
static inline bool aim_may_try(Aim *aim, Try what, uint32_t event, uint64_t key, uint32_t *tries) {
  key = hash_mix(key, 2 * what + (event > aim->first_fault));
  return ledger_may_try(aim->ledger, key, aim->random, tries);
}

/* aim.c */
/* Adds a copy of `input`, unless it is too large. */
void aim_offer(Aim *aim, const Bytes *input, Recipe recipe);
/* Adds `grown`, which is `before` with more in it; and if need be again, with lengths to match. */
void aim_offer_grown(Aim *aim, const Bytes *before, Bytes *grown, Recipe recipe);
NodeId aim_constant(Aim *aim, uint64_t value, unsigned width);
/* `detail` as in a Node. */
NodeId aim_binary(Aim *aim, NodeOp op, unsigned detail, NodeId a, NodeId b);
NodeId aim_equals(Aim *aim, NodeId node, uint64_t value);

static inline const Node *aim_node(const Aim *aim, NodeId id) {
  return trace_node(aim->trace, id);
}

/* These pose questions. */
void ask_of_bounds(Aim *aim, const CheckRecord *check);
void ask_to_mend(Aim *aim, const CheckRecord *fault);
void ask_of_divisor(Aim *aim, const CheckRecord *check);
void ask_of_loops(Aim *aim); /* fills in `ends_loop`, even without WAY_PUSH */
/* fields.c: the extreme values of the fields that a number is computed from. */
void ask_of_fields(Aim *aim, NodeId number, uint32_t event);
/* wraps.c: values of those fields for which it wraps around. */
void ask_of_wraps(Aim *aim, NodeId number, uint32_t event);

/* fields.c */
enum { FIELD_LIMIT = 4, FORMULA_SIZE_LIMIT = 256 };

typedef struct {
  NodeId nodes[FIELD_LIMIT];
  uint64_t highest[FIELD_LIMIT]; /* the most that each can hold */
  unsigned count;
} Fields;

/* The first few numbers that `number` is computed from by adding, multiplying and converting. */
Fields fields_find(const Aim *aim, NodeId number);
/* Whether the node is one of those steps, and not just bytes put side by side. */
bool fields_is_arithmetic(const Aim *aim, NodeId id);

/* answers.c: answers the questions, and forgets them. */
void answer_questions(Aim *aim);

/* repeats.c */
void aim_measure_repeats(Aim *aim, const Map *movable);
/* Inserts `count` copies of a stretch after it. */
void repeat_stretch(Bytes *input, Stretch unit, size_t count);

/* lifetimes.c */
void aim_at_lifetimes(Aim *aim);
