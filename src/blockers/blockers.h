/* Blockers: the sides that no input takes, of branches that inputs come to, and why each holds.
 * docs/blockers.md has the method. */
#pragma once

#include "blockers/reasons/reason.h"

typedef struct {
  uint32_t side;
  uint32_t behind;   /* uncovered outcomes that it opens up, at most REACHABLE_LIMIT */
  uint32_t arrivals; /* inputs that take the branch's commonest side */
  uint32_t closest;  /* an input */
  uint32_t waits_on; /* the side of another blocker, or SITES_NONE */
  double score;
  const Reason *suspected; /* by the code alone; NULL if that does not tell */

  /* What blockers_explain adds. */
  Attack attack;
  Judgement judgement;
} Blocker;

typedef struct {
  /* A Vec of those that are ranked. */
  Blocker *items;
  size_t count, capacity;

  Vec(Blocker) set_aside; /* not worth anyone's time: infeasible, or for failed allocations */
  Diagnosis *diagnosis;   /* NULL from blockers_list */
} Blockers;

/* Quick: unranked, with only their `side`, and with only the plainest ones left out. */
Blockers blockers_list(const Coverage *coverage);

/* Highest score first, but none before the one that it waits on. This runs nothing. */
Blockers blockers_find(const Coverage *coverage);
void blockers_free(Blockers *blockers);

/* Finds out why each of the first `count` holds, and moves those of them that wait on another to
 * just after it. The work is counted, not timed, so equal corpora get equal answers. */
bool blockers_explain(const Coverage *coverage, Blockers *blockers, size_t count, Error *error);

/* The side of the nearest blocker that an uncovered instruction lies behind, or SITES_NONE. */
uint32_t blockers_gate(const Blockers *blockers, LLVMValueRef instruction);
