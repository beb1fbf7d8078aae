/* Blockers: the sides that no input takes, of branches that inputs come to. A side that no value
 * takes is none, and nor is one that needs an allocation to fail. */
#pragma once

#include "coverage/coverage.h"

typedef enum {
  REASON_UNKNOWN,
  REASON_SOLVABLE,
  REASON_LENGTH,     /* it takes a longer input than any that came to the branch */
  REASON_HARNESS,    /* the input has no say in it */
  REASON_CHECKSUM,   /* it compares a digest of many bytes */
  REASON_UNMODELLED, /* it tests what an external function makes of the input */
} Reason;

typedef struct {
  uint32_t side;
  uint32_t behind;   /* uncovered outcomes that it opens up, at most REACHABLE_LIMIT */
  uint32_t arrivals; /* inputs that take the branch's commonest side */
  uint32_t closest;  /* an input */
  double score;

  /* What blockers_explain adds. */
  Reason reason;
  const char *external; /* the function out of sight, for a checksum or REASON_UNMODELLED */
  Place setter;         /* code that never ran, and that sets what is tested */
  bool tests_input;     /* its condition was seen to be computed from the input */
  bool is_solved;       /* `solution`, which was made from `closest`, was seen to take the side */
  bool solution_faults; /* and then crashed or hung */
  Bytes solution;
} Blocker;

typedef Vec(Blocker) Blockers;

/* All of them, with only their `side`. */
Blockers blockers_list(const Coverage *coverage);

/* All of them, highest score first. This runs nothing. */
Blockers blockers_find(const Coverage *coverage);
void blockers_free(Blockers *blockers);

/* Finds out why each of the first `count` holds. Each gets a fixed amount of work, under a second's
 * worth, so equal corpora get equal answers. */
bool blockers_explain(const Coverage *coverage, Blockers *blockers, size_t count, Error *error);

/* As in JSON. */
const char *reason_name(Reason reason);
