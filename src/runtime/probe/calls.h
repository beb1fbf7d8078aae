/* Which calls a run's harness has made; see calls.c. */
#pragma once

#include "runtime/guest/guest.h"

/* The harness sets a bit for each of its blocks that calls the program. */
extern uint64_t __byway_harness_calls;

/* Compares a run's calls with the fullest sets so far, which they may join. */
bool __byway_calls_stopped_short(uint64_t fullest[FULLEST_LIMIT], uint64_t calls);
