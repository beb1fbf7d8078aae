/* A mutator is one way of making candidates from a trace. core/parts.h lists them. */
#pragma once

#include "search/mutators/mutation.h"

#define EVENT_BIT(kind) (1U << (kind))

/* Each function may be NULL. */
typedef struct {
  /* For an event of one of these kinds, while the solver assumes the branches before it. */
  unsigned event_kinds;
  void (*mutate)(Mutation *mutation, const Event *event);
  /* Once for a trace. */
  void (*mutate_whole)(Mutation *mutation);
  /* For an input that stopped short, and was traced with filler from `end` on. */
  void (*mutate_end)(Mutation *mutation, uint32_t end);
} Mutator;

#define DECLARE(id, name, ...) extern const Mutator mutator_##name;
MUTATORS(DECLARE)
#undef DECLARE

/* These call the mutators that are switched on. */

/* Concolic execution proper: walks the trace in order, and tries events from number `first` on. Of
 * those that ask the same, as a loop's do, it draws one. */
void mutators_walk(Mutation *mutation, size_t first);
void mutators_run_on_whole(Mutation *mutation);
void mutators_run_on_end(Mutation *mutation, uint32_t end);

/* The key of an event that is not a branch: its kind, in its calling context. */
static inline uint64_t mutator_key(const Event *event) {
  return hash_mix(event->kind, event->context);
}
