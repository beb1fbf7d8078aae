/* A short search for an input that takes one side, starting from the inputs that came to its
 * branch. An Attacker belongs to one thread. */
#pragma once

#include "concolic/variations.h"
#include "coverage/coverage.h"

typedef struct {
  bool is_solved;
  Growth growth; /* with any, the solution has been cut back as far as it still works */
  bool faults;
  uint32_t origin; /* the input that it was made from */
  Bytes solution;

  /* What the traces showed on the way. */
  bool was_traced;    /* the condition was seen to be made from the input */
  bool has_digest;    /* it compares something that many bytes were mixed into */
  bool exceeds_limit; /* only an input above --max-size would do */
  Strings unmodelled; /* external functions that input went into, before the branch */
} Attack;

typedef struct Attacker Attacker;

/* `tracer` is the path of that variant. */
Attacker *attacker_start(const Coverage *coverage, const char *tracer, Error *error);
void attacker_stop(Attacker *attacker);

/* Whatever the result, call attack_free after. */
bool attacker_run(Attacker *attacker, uint32_t side, Attack *attack, Error *error);
void attack_free(Attack *attack);
