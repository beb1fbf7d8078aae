/* Shares time among kinds of work, as a multi-armed bandit.
 *
 * Which work pays differs from program to program and from minute to minute, so each arm's share
 * goes by the square of what it has lately found per second. Shares are met by stride scheduling:
 * the arm that is furthest behind its share goes next. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef struct {
  double weight;       /* multiplies its share; above 0 */
  bool has_work;       /* the caller keeps this up to date */
  double reward, cost; /* both fade */
  double pass;         /* cost so far, over its share */
} BanditArm;

typedef Vec(BanditArm) Bandit;

#define BANDIT_NONE SIZE_MAX

/* The arm whose turn it is, or BANDIT_NONE. One that has no work saves up no time. */
size_t bandit_choose(Bandit *bandit);

/* `cost` is in seconds. */
void bandit_credit(Bandit *bandit, size_t arm, double reward, double cost);
