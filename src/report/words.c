#include "report/words.h"

#include <float.h>

static Phrase word(const char *format, ...) PRINTF_LIKE(1);

static Phrase word(const char *format, ...) {
  Phrase result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

Phrase word_count(double count) {
  count = round(count);
  return count < 1000 ? word("%.0f", count)
                      : word("%s,%03.0f", word_count(floor(count / 1000)).text, fmod(count, 1000));
}

Phrase word_counted(double count, const char *one, const char *many) {
  return word("%s %s", word_count(count).text, round(count) == 1 ? one : many);
}

Phrase word_percent(double percent) {
  if (percent == 0 || percent == 100)
    return word("%.0f%%", percent);
  if (percent < 0.0001)
    return word("<0.0001%%");
  return percent < 0.1 ? word("%.2g%%", percent) : word("%.1f%%", fmin(percent, 99.9));
}

Phrase word_log2_share(double log2_share) {
  return word_percent(isinf(log2_share) ? 0 : fmax(100 * exp2(log2_share), DBL_MIN));
}

Phrase word_huge(const char *digits) {
  enum { DIGITS_IN_FULL = 12 };
  size_t length = strlen(digits);
  return length <= DIGITS_IN_FULL ? word_count(strtod(digits, NULL))
                                  : word("%c.%.2se%zu", digits[0], digits + 1, length - 1);
}

void word_print(FILE *stream, const char *text) {
  char *plain = text_printable(text);
  fputs(plain, stream);
  free(plain);
}

void word_print_file(FILE *stream, const char *path) {
  char *here = realpath(".", NULL);
  bool is_below = here && text_starts_with(path, here) && path[strlen(here)] == '/';
  word_print(stream, is_below ? path + strlen(here) + 1 : path);
  free(here);
}

void word_print_place(FILE *stream, const json_t *place) {
  word_print_file(stream, string_at(place, "file"));
  fprintf(stream, ":%.0f", number_at(place, "line"));
  if (json_object_get(place, "column"))
    fprintf(stream, ":%.0f", number_at(place, "column"));
}
