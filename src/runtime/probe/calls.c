/* Tells how far a harness got. It has no exit status, and many print nothing. But it makes more
 * calls for an input that it accepts: it loads, and only then does it decode, play or save. So a
 * run has stopped short if an earlier one made all of the same calls, and others besides. */
#include "runtime/probe/calls.h"

GUEST_RUN_STATE uint64_t __byway_harness_calls;

static bool is_within(uint64_t calls, uint64_t others) {
  return !(calls & ~others);
}

bool __byway_calls_stopped_short(uint64_t fullest[FULLEST_LIMIT], uint64_t calls) {
  for (int i = 0; i < FULLEST_LIMIT; i++)
    if (is_within(calls, fullest[i]))
      return calls != fullest[i];
  for (int i = 0; i < FULLEST_LIMIT; i++) {
    if (is_within(fullest[i], calls)) {
      fullest[i] = calls;
      break;
    }
  }
  for (int i = 0; i < FULLEST_LIMIT; i++)
    if (fullest[i] != calls && is_within(fullest[i], calls))
      fullest[i] = 0;
  return false;
}
