/* Runs inputs on the build with sanitizers, and returns what those printed, without symbols. */
#pragma once

#include "run/launch.h"

typedef enum {
  /* Many in one process if it is a harness. What one leaves behind may hide another's fault, and
   * UBSan tells of a place only once. */
  SANITIZED_QUICK,
  SANITIZED_FRESH, /* each in a new process */
  SANITIZED_MODE_COUNT
} SanitizedMode;

typedef struct Sanitized Sanitized;

/* `executable` is a FUZZER_REPLAY build. Both must outlive the Sanitized. */
Sanitized *sanitized_new(const char *executable, const Launch *launch, bool seeks_leaks);
void sanitized_free(Sanitized *sanitized);

/* Adds a log for each input to `logs`. Most are empty. */
bool sanitized_run(Sanitized *sanitized, SanitizedMode mode, const Bytes *inputs, size_t count,
                   Strings *logs, Error *error);
