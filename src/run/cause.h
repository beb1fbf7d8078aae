/* Why a run crashed or hung, in terms of the program's source. */
#pragma once

#include "abi/channel.h"
#include "base/error.h"

/* Starts the second line of a report whose first is a sanitizer's cause. A summary follows. */
#define REPORT_PLAIN_CAUSE "Without sanitizers: "

typedef struct {
  char *summary; /* one line, equal for runs that failed for the same reason */
  char *stack;   /* a line for each frame, innermost first */
} Cause;

/* `job` faulted in the variant `executable`. Without a symbolizer, the cause has only addresses. */
Cause cause_of(const char *executable, const Job *job);
void cause_free(Cause *cause);

/* A key for where a run failed: cheaper to find than the cause, and finer. */
uint64_t cause_key(const Job *job);
