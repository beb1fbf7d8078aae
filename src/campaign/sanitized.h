/* Runs inputs on the build with sanitizers, and returns what those printed. */
#pragma once

#include "search/exchange.h"

typedef enum {
  SANITIZED_QUICK,   /* many in one process if it is a harness, where UBSan tells of a place once */
  SANITIZED_FRESH,   /* each in a new process */
  SANITIZED_SYMBOLS, /* likewise, with functions and lines in reports: a hundred times as slow */
  SANITIZED_MODE_COUNT
} SanitizedMode;

typedef struct Sanitized Sanitized;

/* `executable` is a FUZZER_REPLAY build. Both must outlive the Sanitized. */
Sanitized *sanitized_new(const char *executable, const Launch *launch);
void sanitized_free(Sanitized *sanitized);

/* Adds a log for each input to `logs`. Most are empty. */
bool sanitized_run(Sanitized *sanitized, SanitizedMode mode, const Bytes *inputs, size_t count,
                   Strings *logs, Error *error);
