/* The seccomp half of confine.h: the system calls that get past Landlock. */
#pragma once

#include <stdbool.h>

/* Filters the calling process, which must have given up new privileges. It is async-signal-safe. */
bool confine_filter_calls(void);
