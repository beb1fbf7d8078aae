/* The clock and the system's randomness, made the same in every run. Programs seed their hash
 * tables from these, and would otherwise take other branches each time. */
#include "runtime/guest/guest.h"

#include <sys/time.h>
#include <time.h>

enum { START_SECONDS = 1700000000, MICROSECONDS_PER_LOOK = 1000 };

/* The clock moves when looked at, so that a program which waits for it does not wait for ever. */
static GUEST_RUN_STATE uint64_t microseconds, random_state;

void __byway_pinned_reset(void) {
  microseconds = random_state = 0;
}

int __byway_gettimeofday(struct timeval *now, void *zone) {
  if (zone)
    *(struct timezone *)zone = (struct timezone){0};
  microseconds += MICROSECONDS_PER_LOOK;
  if (now)
    *now = (struct timeval){START_SECONDS + (time_t)(microseconds / 1000000),
                            (suseconds_t)(microseconds % 1000000)};
  return 0;
}

time_t __byway_time(time_t *result) {
  struct timeval now;
  __byway_gettimeofday(&now, NULL);
  if (result)
    *result = now.tv_sec;
  return now.tv_sec;
}

ssize_t __byway_getrandom(void *buffer, size_t size, unsigned flags) {
  (void)flags;
  for (size_t i = 0; i < size; i++) {
    random_state = random_state * 0xd6e8feb86659fd95 + 0x9e3779b97f4a7c15;
    ((uint8_t *)buffer)[i] = (uint8_t)(random_state >> 56);
  }
  return (ssize_t)size;
}

int __byway_getentropy(void *buffer, size_t size) {
  __byway_getrandom(buffer, size, 0);
  return 0;
}
