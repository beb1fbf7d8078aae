/* An interactive program may never look for the end of its standard input, as a terminal has none,
 * and would hang on every input. So one that keeps reading there is made to exit. */
#include "program/shims/shim.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Enough for a parser that fills a header without looking, and a millisecond of a menu's loop. */
enum { READS_AT_END_LIMIT = 1024 };

static void count_read_at_end(void) {
  static unsigned count; /* one of the program's variables, which a rerun puts back */
  if (++count == READS_AT_END_LIMIT)
    exit(EXIT_SUCCESS);
}

static void note_failure(FILE *stream) {
  if (feof_unlocked(stream) && fileno_unlocked(stream) == STDIN_FILENO)
    count_read_at_end();
}

#define UNWRAP(...) __VA_ARGS__

/* A function that reads from `stream`. `failed` tells from its `result` that it got nothing. */
#define READER(Result, name, parameters, arguments, stream, failed)                                \
  SHIM(Result, name, UNWRAP parameters) {                                                          \
    Result result = __real_##name arguments;                                                       \
    if (failed)                                                                                    \
      note_failure(stream);                                                                        \
    return result;                                                                                 \
  }

/* clang-format off */
READER(int, getc, (FILE *in), (in), in, result == EOF)
READER(int, fgetc, (FILE *in), (in), in, result == EOF)
READER(int, getc_unlocked, (FILE *in), (in), in, result == EOF)
READER(int, fgetc_unlocked, (FILE *in), (in), in, result == EOF)
READER(int, __uflow, (FILE *in), (in), in, result == EOF)
READER(int, getchar, (void), (), stdin, result == EOF)
READER(int, getchar_unlocked, (void), (), stdin, result == EOF)

READER(char *, fgets, (char *line, int room, FILE *in), (line, room, in), in, !result)
READER(char *, fgets_unlocked, (char *line, int room, FILE *in), (line, room, in), in, !result)
READER(char *, __fgets_chk, (char *line, size_t bound, int room, FILE *in),
       (line, bound, room, in), in, !result)
READER(ssize_t, getline, (char **line, size_t *room, FILE *in), (line, room, in), in, result < 0)
READER(ssize_t, getdelim, (char **line, size_t *room, int end, FILE *in),
       (line, room, end, in), in, result < 0)
READER(ssize_t, __getdelim, (char **line, size_t *room, int end, FILE *in),
       (line, room, end, in), in, result < 0)

READER(size_t, fread, (void *to, size_t size, size_t count, FILE *in),
       (to, size, count, in), in, !result)
READER(size_t, fread_unlocked, (void *to, size_t size, size_t count, FILE *in),
       (to, size, count, in), in, !result)
READER(size_t, __fread_chk, (void *to, size_t bound, size_t size, size_t count, FILE *in),
       (to, bound, size, count, in), in, !result)
READER(size_t, __fread_unlocked_chk, (void *to, size_t bound, size_t size, size_t count, FILE *in),
       (to, bound, size, count, in), in, !result)
/* clang-format on */

static ssize_t after_read(int descriptor, size_t size, ssize_t result) {
  if (descriptor == STDIN_FILENO && size && result == 0)
    count_read_at_end();
  return result;
}

SHIM(ssize_t, read, int descriptor, void *to, size_t size) {
  return after_read(descriptor, size, __real_read(descriptor, to, size));
}

SHIM(ssize_t, __read_chk, int descriptor, void *to, size_t size, size_t bound) {
  return after_read(descriptor, size, __real___read_chk(descriptor, to, size, bound));
}

/* The body of a variadic function that hands its arguments after `format` to `scan`. */
#define FORWARD(scan, stream)                                                                      \
  va_list results;                                                                                 \
  va_start(results, format);                                                                       \
  int count = scan(stream, format, results);                                                       \
  va_end(results);                                                                                 \
  return count;

/* glibc has scanf once for each standard. The call of PREFIXvfscanf is wrapped in its turn. */
#define SCANNERS(prefix)                                                                           \
  READER(int, prefix##vfscanf, (FILE * in, const char *format, va_list results),                   \
         (in, format, results), in, result == EOF)                                                 \
  int prefix##scan(FILE *, const char *, va_list) __asm__(#prefix "vfscanf")                       \
      __attribute__((weak));                                                                       \
  SHIM(int, prefix##fscanf, FILE *in, const char *format,                                          \
       ...){FORWARD(prefix##scan, in)} SHIM(int, prefix##scanf, const char *format, ...) {         \
    FORWARD(prefix##scan, stdin)                                                                   \
  }

SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)
