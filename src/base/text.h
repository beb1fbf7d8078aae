/* Strings: making them, building them up, and lists of them. */
#pragma once

#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* New strings, which the caller frees. */
char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_format_list(const char *format, va_list arguments);

/* A copy that is safe on a terminal: UTF-8, with a space for a tab and '?' for other controls. */
char *text_printable(const char *text);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* `prefixes` ends with NULL. */
bool text_starts_with_any(const char *text, const char *const *prefixes);

/* A string under construction. `items` is NUL-terminated once anything was added. */
typedef Vec(char) Text;

void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_bytes(Text *text, const void *bytes, size_t size);

/* Adds `word` so that a shell reads it back as one argument. */
void text_add_shell_word(Text *text, const char *word);

/* Adds bytes as printable ASCII, writing \\, \" and \xNN for the rest. */
void text_add_escaped(Text *text, const void *bytes, size_t size);

/* Hands the string to the caller, and leaves `text` empty. */
char *text_take(Text *text);

/* A list that owns its strings. A NULL follows the last, so `items` serves as an argument vector.
 */
typedef Vec(char *) Strings;

void strings_add(Strings *strings, const char *text);
void strings_add_format(Strings *strings, const char *format, ...) PRINTF_LIKE(2);
void strings_add_all(Strings *strings, const Strings *more);

/* Adds the pieces of `text` between any of the `separators`, leaving out empty ones. */
void strings_add_split(Strings *strings, const char *text, const char *separators);

bool strings_contain(const Strings *strings, const char *text);
void strings_sort(Strings *strings);
void strings_free(Strings *strings);

/* The list as a command line that a shell would split back into it. The caller frees it. */
char *strings_as_command(const Strings *strings);
