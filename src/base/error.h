/* Errors travel up to the command, which alone prints them. A function that can fail takes an
 * Error last and returns false or NULL. The first line says what happened; later lines give the
 * likely cause and the remedy. */
#pragma once

#include "base/text.h"

typedef struct {
  char message[4096];
} Error;

/* These are false, so that `return error_set(error, format, ...)` ends a function. */
#define error_set(...) error_false(error_replace(__VA_ARGS__))

/* As error_set, followed by the reason in errno and, for common reasons, what to do. */
#define error_system(...) error_false(error_replace_with_reason(__VA_ARGS__))

/* Adds a line. */
#define error_hint(...) error_false(error_add_line(__VA_ARGS__))

/* What the macros are made of. They exist so that static analysis sees the false. */
Error *error_replace(Error *error, const char *format, ...) PRINTF_LIKE(2);
Error *error_replace_with_reason(Error *error, const char *format, ...) PRINTF_LIKE(2);
Error *error_add_line(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_false(const Error *error) {
  (void)error;
  return false;
}

/* Prints "TOOL: ..." on standard error, with later lines indented and no control characters. */
void error_print_message(const char *tool, const char *format, ...) PRINTF_LIKE(2);

/* Likewise, "TOOL: error: ...". */
void error_print(const Error *error, const char *tool);
