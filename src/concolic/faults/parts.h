/* What the parts of triggers.h share. */
#pragma once

#include "base/hash.h"
#include "concolic/faults/triggers.h"
#include "solver/candidate.h"

/* An input that has to grow by more than this is too slow to trace and to shorten. */
enum { PUSH_LIMIT = 1 << 18 };

enum { SOME_MORE = 4096 }; /* bytes to add where it is not known how many will be read */

/* What is tried of an operation, each with its own count in the journal. */
typedef enum {
  TRY_PAST_END,
  TRY_BEFORE_START,
  TRY_SHRINK,
  TRY_MEND,
  TRY_DIVISOR,
  TRY_FIELDS,
  TRY_LOOP,
  TRY_LAST_COUNT,
  TRY_MEASURE,
  TRY_RELEASE,
} Try;

/* Whether to try it once more. `tries` may be NULL, and gets how often it was tried before. A
 * sanitizer stops at the first fault, so tries at an `event` after that one are counted apart. */
static inline bool triggers_may_try(Triggers *triggers, Try what, uint32_t event, uint64_t key,
                                    uint32_t *tries) {
  key = hash_mix(key, 2 * what + (event > triggers->first_fault));
  return journal_may_try(triggers->journal, key, triggers->random, tries);
}

/* triggers.c */
/* Adds a copy of `input`, unless it is too large. */
void triggers_offer(Triggers *triggers, const Bytes *input, Recipe recipe);
/* Adds `grown`, which is `before` with more in it; and if need be again, with lengths to match. */
void triggers_offer_grown(Triggers *triggers, const Bytes *before, Bytes *grown, Recipe recipe);
NodeId triggers_constant(Triggers *triggers, uint64_t value, unsigned width);
/* `detail` as in a Node. */
NodeId triggers_binary(Triggers *triggers, NodeOp op, unsigned detail, NodeId a, NodeId b);
NodeId triggers_equals(Triggers *triggers, NodeId node, uint64_t value);

static inline const Node *triggers_node(const Triggers *triggers, NodeId id) {
  return trace_node(triggers->trace, id);
}

/* These pose questions. */
void ask_of_bounds(Triggers *triggers, const CheckRecord *check);
void ask_to_mend(Triggers *triggers, const CheckRecord *fault);
void ask_of_divisor(Triggers *triggers, const CheckRecord *check);
void ask_of_loops(Triggers *triggers); /* fills in `ends_loop`, even without WAY_PUSH */
/* fields.c: the extreme values of the fields that a number is computed from. */
void ask_of_fields(Triggers *triggers, NodeId number, uint32_t event);
/* wraps.c: values of those fields for which it wraps around. */
void ask_of_wraps(Triggers *triggers, NodeId number, uint32_t event);

/* fields.c */
enum { FIELD_LIMIT = 4, FORMULA_SIZE_LIMIT = 256 };

typedef struct {
  NodeId nodes[FIELD_LIMIT];
  uint64_t highest[FIELD_LIMIT]; /* the most that each can hold */
  unsigned count;
} Fields;

/* The first few numbers that `number` is computed from by adding, multiplying and converting. */
Fields fields_find(const Triggers *triggers, NodeId number);
/* Whether the node is one of those steps, and not just bytes put side by side. */
bool fields_is_arithmetic(const Triggers *triggers, NodeId id);

/* answers.c: answers the questions, and forgets them. */
void answer_questions(Triggers *triggers);

/* repeats.c */
void triggers_measure_repeats(Triggers *triggers, const Map *movable);
/* Inserts `count` copies of a stretch after it. */
void repeat_stretch(Bytes *input, Stretch unit, size_t count);

/* lifetimes.c */
void triggers_add_stale_uses(Triggers *triggers);
