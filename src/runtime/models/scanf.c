/* Models of the scanf family. The real function runs first. Then the format is walked again over
 * the same text, a directive at a time, to learn which bytes each result came from, and what was
 * expected where the matching stopped. */
#include "runtime/models/model.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { SCAN_LIMIT = 4096, DIRECTIVE_LIMIT = 128 };

typedef struct {
  char text[SCAN_LIMIT + 1]; /* a copy, with shadows */
  size_t at;
  int results_left; /* that the real function stored */
} Scan;

typedef struct {
  const char *start, *end; /* in the format, from the width on */
  char conversion;
  bool is_suppressed, allocates;
  unsigned size; /* of a number's result */
} Directive;

/* Reads the directive after a '%'. */
static Directive read_directive(const char *format) {
  Directive directive = {.is_suppressed = *format == '*'};
  directive.start = format += directive.is_suppressed;
  format += strspn(format, "0123456789");
  directive.allocates = *format == 'm';
  format += directive.allocates;
  size_t modifiers = strspn(format, "hlLqjzt");
  directive.size = !modifiers ? 4 : *format != 'h' ? 8 : modifiers == 1 ? 2 : 1;
  directive.conversion = format[modifiers];
  if (*format == 'L' && strchr("aefgAEFG", directive.conversion))
    directive.size = 0; /* a long double is not followed */
  format += modifiers + (directive.conversion != '\0');
  if (directive.conversion == '[') {
    format += *format == '^';
    format = strchrnul(format + (*format != '\0'), ']');
    format += *format != '\0';
  }
  directive.end = format;
  return directive;
}

static void skip_space(Scan *scan) {
  while (isspace((unsigned char)scan->text[scan->at]))
    scan->at++;
}

/* Says that `text` should have stood where the scan is, or after the input's last byte. */
static void expect(const Scan *scan, const char *text, size_t size) {
  uint32_t offset = __byway_origin(scan->text + scan->at);
  if (offset == TRACE_NOWHERE && scan->at &&
      (offset = __byway_origin(scan->text + scan->at - 1)) != TRACE_NOWHERE)
    offset++;
  if (offset != TRACE_NOWHERE)
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = offset, .size = (uint32_t)size},
                        text, size, __byway_context);
}

/* Says what the rest of a format would match: the return value shows no partial progress. */
static void expect_rest(const Scan *scan, const char *format) {
  char sample[TOKEN_LIMIT];
  size_t size = 0;
  while (*format && size < sizeof sample) {
    if (*format++ != '%') {
      sample[size++] = format[-1];
      continue;
    }
    Directive directive = read_directive(format);
    const char *set = memchr(format, '[', (size_t)(directive.end - format));
    if (directive.conversion != 'n')
      sample[size++] = set                           ? (set[1] == '^' ? 'A' : set[1])
                       : directive.conversion == '%' ? '%'
                                                     : '1';
    format = directive.end;
  }
  expect(scan, sample, size);
}

/* How many bytes the directive matches where the scan is; 0 if it does not. */
static size_t measure(const Scan *scan, const Directive *directive) {
  char format[DIRECTIVE_LIMIT];
  int size = 0;
  if (snprintf(format, sizeof format, "%%*%.*s%%n", (int)(directive->end - directive->start),
               directive->start) < (int)sizeof format)
    (void)sscanf(scan->text + scan->at, format, &size);
  return (size_t)size;
}

static void shadow_result(const Scan *scan, const Directive *directive, size_t size, void *result) {
  const char *text = scan->text + scan->at;
  char conversion = directive->conversion;
  if (strchr("cs[", conversion)) {
    __byway_shadow_copy(directive->allocates ? *(char **)result : result, text, size);
    if (conversion == 's')
      __byway_searched(text, size, size, " ", 1);
  } else if (directive->size && conversion != 'p') {
    unsigned base = strchr("diu", conversion)  ? 10
                    : strchr("xX", conversion) ? 16
                    : conversion == 'o'        ? 8
                                               : 0;
    uint64_t value = 0;
    memcpy(&value, result, directive->size);
    __byway_store(result, directive->size,
                  __byway_numeral(__byway_origin(text), size, base, value, 8 * directive->size));
  }
}

/* Follows one directive, and returns whether it matched. */
static bool follow_directive(Scan *scan, const Directive *directive, va_list *results) {
  void *result = directive->is_suppressed ? NULL : va_arg(*results, void *);
  if (directive->conversion == 'n')
    return true;
  if (!strchr("c[", directive->conversion))
    skip_space(scan);
  size_t size = measure(scan, directive);
  if (!size || (result && scan->results_left-- <= 0))
    return false;
  if (result)
    shadow_result(scan, directive, size, result);
  scan->at += size;
  return true;
}

static void follow_format(Scan *scan, const char *format, va_list *results) {
  while (*format) {
    const char *next = format + 1;
    bool matched = true;
    if (isspace((unsigned char)*format)) {
      skip_space(scan);
    } else if (*format != '%' || *next == '%') {
      next += *format == '%';
      matched = scan->text[scan->at] == *format;
      scan->at += matched;
    } else {
      Directive directive = read_directive(next);
      matched = directive.conversion && follow_directive(scan, &directive, results);
      next = directive.end;
    }
    if (!matched) {
      expect_rest(scan, format);
      return;
    }
    format = next;
  }
}

/* Scans `stream` or, if that is NULL, `text`. */
static int scan_and_follow(FILE *stream, const char *text, const char *format, va_list results) {
  int64_t offset = stream ? __byway_stream_offset(stream) : -1;
  va_list again;
  va_copy(again, results);
  Scan scan = {0};
  if (!stream) {
    size_t size = strnlen(text, SCAN_LIMIT);
    __byway_shadow_copy(memcpy(scan.text, text, size), text, size);
  } else if (offset >= 0 && offset <= __byway_tracer.input_size) {
    size_t size = __byway_tracer.input_size - (size_t)offset;
    size = size < SCAN_LIMIT ? size : SCAN_LIMIT;
    __byway_shadow_input(memcpy(scan.text, __byway_tracer.input + offset, size), (uint64_t)offset,
                         size);
  }
  int count = scan.results_left =
      stream ? vfscanf(stream, format, results) : vsscanf(text, format, results);
  int saved = errno;
  if (!strchr(format, '$')) /* results by position are not followed */
    follow_format(&scan, format, &again);
  va_end(again);
  errno = saved;
  return count;
}

int MODEL(sscanf)(const char *text, const char *format, ...) {
  va_list results;
  va_start(results, format);
  int count = scan_and_follow(NULL, text, format, results);
  va_end(results);
  return count;
}

int MODEL(fscanf)(FILE *stream, const char *format, ...) {
  va_list results;
  va_start(results, format);
  int count = scan_and_follow(stream, "", format, results);
  va_end(results);
  return count;
}

int MODEL(scanf)(const char *format, ...) {
  va_list results;
  va_start(results, format);
  int count = scan_and_follow(stdin, "", format, results);
  va_end(results);
  return count;
}

SAME_MODEL(__isoc99_sscanf, sscanf);
SAME_MODEL(__isoc99_fscanf, fscanf);
SAME_MODEL(__isoc99_scanf, scanf);
SAME_MODEL(__isoc23_sscanf, sscanf);
SAME_MODEL(__isoc23_fscanf, fscanf);
SAME_MODEL(__isoc23_scanf, scanf);
