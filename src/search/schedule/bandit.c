#include "search/schedule/bandit.h"

#include "search/tuning.h"

#include <assert.h>
#include <math.h>

size_t bandit_choose(Bandit *bandit) {
  const BanditArm *chosen = NULL;
  vec_each (arm, bandit)
    if (arm->has_work && (!chosen || arm->pass < chosen->pass))
      chosen = arm;
  if (!chosen)
    return BANDIT_NONE;
  vec_each (arm, bandit)
    arm->pass = MAX(arm->pass, chosen->pass);
  return (size_t)(chosen - bandit->items);
}

static double yield_of(const BanditArm *arm) {
  return (arm->reward + BANDIT_PRIOR_REWARD) / (arm->cost + BANDIT_PRIOR_COST);
}

void bandit_credit(Bandit *bandit, size_t arm, double reward, double cost) {
  assert(arm < bandit->count && bandit->items[arm].weight > 0 && reward >= 0 && cost >= 0);
  BanditArm *credited = &bandit->items[arm];
  double fading = exp(-cost / BANDIT_MEMORY);
  credited->reward = credited->reward * fading + reward;
  credited->cost = credited->cost * fading + cost;
  double best = yield_of(credited);
  vec_each (other, bandit)
    best = MAX(best, other->cost && other->has_work ? yield_of(other) : 0);
  credited->pass +=
      cost / credited->weight / MAX(pow(yield_of(credited) / best, 2), BANDIT_LEAST_SHARE);
}
