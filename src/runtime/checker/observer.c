/* The checker's observer. Its records go straight to the tool, so a crash loses none. */
#include "runtime/check/checks.h"

#include <unistd.h>

size_t __byway_observer_start(void) {
  close(DESCRIPTOR_SEEN);
  return __byway_checks_start();
}

void __byway_observer_begin(Job *job, const uint8_t *input) {
  (void)input;
  __byway_checks_begin(job);
}

void __byway_observer_delivered(const void *copy, size_t size) {
  __byway_checks_delivered(copy, size, NODE_NONE);
}

void __byway_observer_message(void) {
}

void __byway_observer_end(Job *job) {
  (void)job;
}

bool __byway_observer_is_worn(void) {
  return __byway_checks_are_worn();
}
