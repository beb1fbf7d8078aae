/* Errors travel up to the command, which alone prints them. A function that can fail takes an
 * Error last and returns false or NULL. The first line says what happened; later lines give the
 * likely cause and the remedy. */
#pragma once

#include "base/text.h"

typedef struct {
  char message[4096];
} Error;

/* These return false, so that `return error_set(...)` ends a function. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* As error_set, followed by the reason in errno and, for common reasons, what to do. */
bool error_system(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Adds a line. */
bool error_hint(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Prints "TOOL: error: ..." on standard error, with later lines indented. */
void error_print(const Error *error, const char *tool);
