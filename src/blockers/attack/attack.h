/* Runs the program to learn about blockers: a search aimed at each, and traces of the inputs that
 * come to it. */
#pragma once

#include "coverage/coverage.h"

typedef struct {
  uint64_t runs;     /* that the search made for it */
  bool is_exhausted; /* it stopped early, with nothing left to try */
  bool is_solved; /* `solution` took the side in a fresh process, and is cut back as far as works */
  bool faults;    /* and then crashed or hung */
  Bytes solution;

  /* What the traces showed. */
  bool was_traced;    /* the condition was seen to be made from the input */
  bool tests_length;  /* and from its length alone */
  bool has_digest;    /* it compares something that many bytes were mixed into */
  bool filled_trace;  /* a trace had no room left before the branch */
  Strings unmodelled; /* external functions that input went into, before the branch */
  uint32_t visits;    /* of the branch, that were looked at */
  /* If no bytes could have passed at any visit that tested bytes: how many those were, and the
   * `test` that contradiction_find gave for the first. Otherwise 0. */
  uint32_t barred_visits, bar;
  /* If it wants a size to reach a limit that no input within --max-size can. Otherwise 0. */
  uint64_t size_limit, largest_size;
} Attack;

typedef struct {
  uint32_t side;
  uint32_t waits_on; /* a side whose solution is a good start; may be SITES_NONE */
  uint32_t setter;   /* the point of a line that gives such a value; may be POINTS_NONE */
  bool is_doubtful;  /* the code says that no input can take it, so it gets a smaller share */
  Attack *attack;    /* zeroed; call attack_free after, whatever the result */
} Aimed;

bool attack_all(const Coverage *coverage, const Aimed *aims, size_t count, Error *error);
void attack_free(Attack *attack);
