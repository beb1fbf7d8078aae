/* Reads what the sanitizers printed during one run, without symbols. */
#pragma once

#include "crashes/symptom.h"

/* In order. Only the last can be fatal. The program must have been linked at a fixed address. */
Symptoms sanitizer_log_read(const char *log);

/* Adds a symptom's log for people: with symbols, and without what only byway's build has. */
void sanitizer_log_add(Text *text, const char *log, Symbolizer *symbolizer);
