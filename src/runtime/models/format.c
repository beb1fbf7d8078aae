/* Models of the functions that print into memory. The real one runs first. Then the texts among its
 * arguments are found in the result, and pass their shadows on. A number that is printed is lost.
 */
#include "runtime/models/model.h"

#include <stdarg.h>
#include <string.h>

/* As `first`: the arguments came in a va_list, so the shadows of those that are numbers are gone.
 */
enum { IN_A_LIST = ARGUMENT_LIMIT };

typedef struct {
  const char *name;
  char *at, *end;    /* the part of the result in which the next argument must lie */
  unsigned argument; /* its number */
  va_list *arguments;
} Printing;

static NodeId next_shadow(Printing *printing) {
  return printing->argument < ARGUMENT_LIMIT ? __byway_arguments[printing->argument++][0]
                                             : NODE_NONE;
}

/* Takes a width or a precision from the format; -1 if there is none. */
static int take_number(Printing *printing, const char **format) {
  if (**format == '*') {
    ++*format;
    next_shadow(printing);
    return va_arg(*printing->arguments, int);
  }
  int number = -1;
  for (; **format >= '0' && **format <= '9'; ++*format)
    number = (number < 0 ? 0 : number % 100000000 * 10) + (**format - '0');
  return number;
}

static void follow_text(Printing *printing, const char *text, int precision) {
  size_t room = (size_t)(printing->end - printing->at);
  size_t size =
      text ? strnlen(text, precision < 0 || (size_t)precision > room ? room : (size_t)precision)
           : 0;
  char *copy = size ? memmem(printing->at, room, text, size) : NULL;
  if (!copy)
    return;
  __byway_shadow_copy(copy, text, size);
  printing->at = copy + size;
}

static void follow_character(Printing *printing, int character, NodeId shadow) {
  char *copy = memchr(printing->at, character, (size_t)(printing->end - printing->at));
  if (!copy)
    return;
  __byway_store(copy, 1, tracer_checked(shadow, (uint32_t)character, 32));
  printing->at = copy + 1;
}

/* Follows the directive after a '%'. Returns where it ends, or NULL if it is not understood. */
static const char *follow_directive(Printing *printing, const char *format) {
  format += strspn(format, "-+ #0'");
  take_number(printing, &format);
  int precision = -1;
  if (*format == '.') {
    format++;
    precision = take_number(printing, &format);
  }
  const char *modifier = format, *conversion = format + strspn(format, "hlLqjzt");
  if (*conversion == '%' || *conversion == 'm')
    return conversion + 1;
  if (!*conversion || !strchr("scdiouxXpnaefgAEFG", *conversion))
    return NULL;
  NodeId shadow = next_shadow(printing);
  if (*modifier == 's')
    follow_text(printing, va_arg(*printing->arguments, const char *), precision);
  else if (*modifier == 'c')
    follow_character(printing, va_arg(*printing->arguments, int), shadow);
  else if (!strchr("aefgAEFG", *conversion)) /* NOLINTNEXTLINE(bugprone-branch-clone): by type */
    (void)va_arg(*printing->arguments, void *);
  else if (*modifier == 'L')
    (void)va_arg(*printing->arguments, long double);
  else
    (void)va_arg(*printing->arguments, double);
  if (shadow && !strchr("scpn", *conversion))
    __byway_lost(printing->name);
  return conversion + 1;
}

/* With `allocated`, the result goes to new memory. */
static int print(const char *name, char *result, size_t room, char **allocated, const char *format,
                 va_list arguments, unsigned first) {
  va_list again;
  va_copy(again, arguments);
  int size = allocated         ? vasprintf(allocated, format, arguments)
             : room < SIZE_MAX ? vsnprintf(result, room, format, arguments)
                               : vsprintf(result, format, arguments);
  if (size >= 0 && room) {
    result = allocated ? *allocated : result;
    Printing printing = {name, result, result + ((size_t)size < room ? (size_t)size : room - 1),
                         first, &again};
    __byway_shadow_clear(result, (size_t)(printing.end - result) + 1);
    while (format && *format && printing.at < printing.end)
      if (*format++ == '%')
        format = follow_directive(&printing, format);
      else
        printing.at++;
  }
  va_end(again);
  return size;
}

/* `fixed` is how many parameters the function has. The format is the last of them. */
#define PRINT(name, result, room, allocated, fixed)                                                \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  int size = print(name, result, room, allocated, format, arguments, fixed);                       \
  va_end(arguments);                                                                               \
  return size

int MODEL(snprintf)(char *result, size_t room, const char *format, ...) {
  PRINT("snprintf", result, room, NULL, 3);
}

int MODEL(sprintf)(char *result, const char *format, ...) {
  PRINT("sprintf", result, SIZE_MAX, NULL, 2);
}

int MODEL(asprintf)(char **result, const char *format, ...) {
  PRINT("asprintf", NULL, SIZE_MAX, result, 2);
}

/* The fortified forms have two more parameters. Only the probe need check them. */
int MODEL(__snprintf_chk)(char *result, size_t room, __attribute__((unused)) int level,
                          __attribute__((unused)) size_t real_room, const char *format, ...) {
  PRINT("snprintf", result, room, NULL, 5);
}

int MODEL(__sprintf_chk)(char *result, __attribute__((unused)) int level,
                         __attribute__((unused)) size_t real_room, const char *format, ...) {
  PRINT("sprintf", result, SIZE_MAX, NULL, 4);
}

int MODEL(vsnprintf)(char *result, size_t room, const char *format, va_list arguments) {
  return print("vsnprintf", result, room, NULL, format, arguments, IN_A_LIST);
}

int MODEL(__vsnprintf_chk)(char *result, size_t room, __attribute__((unused)) int level,
                           __attribute__((unused)) size_t real_room, const char *format,
                           va_list arguments) {
  return MODEL(vsnprintf)(result, room, format, arguments);
}

int MODEL(vsprintf)(char *result, const char *format, va_list arguments) {
  return print("vsprintf", result, SIZE_MAX, NULL, format, arguments, IN_A_LIST);
}

int MODEL(vasprintf)(char **result, const char *format, va_list arguments) {
  return print("vasprintf", NULL, SIZE_MAX, result, format, arguments, IN_A_LIST);
}
