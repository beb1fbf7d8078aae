/* Shares time among the sides of a campaign, by what each has lately found in a second.
 *
 * Every side is credited with half a find that it never made. So one that has had little time looks
 * better than it may be and gets tried, and when none finds anything they get equal shares. A
 * zeroed Balance has no side at work. */
#pragma once

#include <stdbool.h>

typedef enum { SIDE_SEARCH, SIDE_FUZZER, SIDE_LABELS, SIDE_COUNT } Side;

typedef struct {
  bool is_active;
  double finds, seconds; /* both fade */
  double total_seconds;
  double owed_seconds; /* its share of the rounds since its last turn */
} Account;

typedef struct {
  Account accounts[SIDE_COUNT];
  double elapsed;
} Balance;

/* A side has found so much in so many seconds. */
void balance_credit(Balance *balance, Side side, double finds, double seconds);

/* Owes a side `seconds` more. Returns all that it is owed once that makes a turn of at least
 * `shortest`, and until then 0. */
double balance_save_up(Balance *balance, Side side, double seconds, double shortest);

/* Of the next round. The shares of the active sides add up to 1, and none is nearly nothing. */
double balance_share(const Balance *balance, Side side);
