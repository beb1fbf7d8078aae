#include "campaign/balance.h"

#include "base/memory.h"

#include <math.h>

/* Enough to notice a change of luck, and little to lose where one side finds everything. */
static const double least_weight = 0.03;

void balance_credit(Balance *balance, Side side, double finds, double seconds) {
  /* Finds get rarer as a campaign goes on, so it takes longer to tell who makes more. */
  double memory = MAX(4, balance->elapsed / 6), fading = exp(-seconds / memory);
  for (Side each = 0; each < SIDE_COUNT; each++) {
    balance->accounts[each].finds *= fading;
    balance->accounts[each].seconds *= fading;
  }
  balance->accounts[side].finds += finds;
  balance->accounts[side].seconds += seconds;
  balance->accounts[side].total_seconds += seconds;
  balance->elapsed += seconds;
}

double balance_save_up(Balance *balance, Side side, double seconds, double shortest) {
  double *owed = &balance->accounts[side].owed_seconds;
  *owed += seconds;
  double turn = *owed < shortest ? 0 : *owed;
  *owed -= turn;
  return turn;
}

static double rate_of(const Account *account) {
  return account->is_active ? (account->finds + 0.5) / (account->seconds + 0.5) : 0;
}

double balance_share(const Balance *balance, Side side) {
  double best = 0, weights[SIDE_COUNT] = {0}, total = 0;
  for (Side each = 0; each < SIDE_COUNT; each++)
    best = MAX(best, rate_of(&balance->accounts[each]));
  for (Side each = 0; each < SIDE_COUNT; each++) {
    if (balance->accounts[each].is_active)
      weights[each] = MAX(pow(rate_of(&balance->accounts[each]) / best, 2), least_weight);
    total += weights[each];
  }
  return total ? weights[side] / total : 0;
}
