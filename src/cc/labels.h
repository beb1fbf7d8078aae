/* BYWAY_LABELS: once the user's command has succeeded, with its own diagnostics and dependency
 * files, it runs again on labelled copies of its sources in C. Records keep the plain source. */
#pragma once

#include "cc/wrapper.h"

/* Waits for the native compiler, and then labels what it made, if that is asked for. Returns the
 * exit status, or -1. What cannot be labelled is named in a warning, and built as it is. */
int labels_finish_compiler(const Wrapper *wrapper, pid_t compiler, Error *error);
