/* Models of the functions for wide strings. Conversions are followed for ASCII. The rest narrow
 * their strings, shadows and all, and let the model for bytes do the work. */
#include "runtime/models/model.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { NOT_ASCII = 0x7f }; /* stands for any such character */

typedef struct {
  char text[2 * TOKEN_LIMIT];
} Narrow;

static const char *narrow(Narrow *copy, const wchar_t *wide, size_t limit) {
  size_t i = 0;
  for (; i < limit && i < sizeof copy->text - 1; i++) {
    copy->text[i] = (char)((uint32_t)wide[i] < NOT_ASCII ? wide[i] : NOT_ASCII);
    __byway_store(copy->text + i, 1, __byway_load(wide + i, sizeof *wide));
    if (!wide[i])
      return copy->text;
  }
  copy->text[i] = '\0';
  __byway_store(copy->text + i, 1, NODE_NONE);
  return copy->text;
}

#define NARROW(wide, limit) narrow(&(Narrow){{0}}, wide, limit)

static size_t widened(size_t count, wchar_t *wide, const char *text) {
  for (size_t i = 0; wide && text && count < (size_t)-2 && i < count; i++) {
    bool is_ascii = !(*text & 0x80);
    __byway_store(wide + i, sizeof *wide, is_ascii ? __byway_load(text, 1) : NODE_NONE);
    for (text++; !is_ascii && (*text & 0xc0) == 0x80;)
      text++;
  }
  return count;
}

size_t MODEL(mbstowcs)(wchar_t *wide, const char *text, size_t room) {
  return widened(mbstowcs(wide, text, room), wide, text);
}

size_t MODEL(mbsrtowcs)(wchar_t *wide, const char **rest, size_t room, mbstate_t *state) {
  const char *text = *rest;
  return widened(mbsrtowcs(wide, rest, room, state), wide, text);
}

size_t MODEL(mbrtowc)(wchar_t *wide, const char *text, size_t size, mbstate_t *state) {
  size_t taken = mbrtowc(wide, text, size, state);
  if (wide && text)
    __byway_store(wide, sizeof *wide, taken <= 1 ? __byway_load(text, 1) : NODE_NONE);
  return taken;
}

int MODEL(mbtowc)(wchar_t *wide, const char *text, size_t size) {
  int taken = mbtowc(wide, text, size);
  if (wide && text)
    __byway_store(wide, sizeof *wide, taken == 0 || taken == 1 ? __byway_load(text, 1) : NODE_NONE);
  return taken;
}

size_t MODEL(wcstombs)(char *text, const wchar_t *wide, size_t room) {
  size_t size = wcstombs(text, wide, room);
  for (size_t i = 0; text && size != (size_t)-1 && i < size && (uint32_t)wide[i] < 0x80; i++)
    __byway_store(text + i, 1, __byway_load(wide + i, sizeof *wide));
  return size;
}

wint_t MODEL(fgetwc)(FILE *stream) {
  int64_t offset = __byway_stream_offset(stream);
  wint_t character = fgetwc(stream);
  if (offset >= 0) {
    __byway_tracer.area->input_was_read = true;
    model_return(__byway_resize(__byway_input_byte((uint64_t)offset), 32, false));
  }
  return character;
}
SAME_MODEL(getwc, fgetwc);

wchar_t *MODEL(fgetws)(wchar_t *line, int room, FILE *stream) {
  int64_t offset = __byway_stream_offset(stream);
  wchar_t *result = fgetws(line, room, stream);
  if (offset >= 0)
    __byway_tracer.area->input_was_read = true;
  for (size_t i = 0; result && offset >= 0 && line[i]; i++)
    __byway_store(line + i, sizeof *line, __byway_input_byte((uint64_t)offset + i));
  if (result)
    __byway_searched(NARROW(line, SIZE_MAX), wcsnlen(line, TOKEN_LIMIT), SIZE_MAX, "\n", 1);
  return result;
}

int MODEL(wcsncmp)(const wchar_t *a, const wchar_t *b, size_t limit) {
  MODEL(strcmp)(NARROW(a, limit), NARROW(b, limit));
  return wcsncmp(a, b, limit);
}

int MODEL(wmemcmp)(const wchar_t *a, const wchar_t *b, size_t size) {
  MODEL(strcmp)(NARROW(a, size), NARROW(b, size));
  return wmemcmp(a, b, size);
}

int MODEL(wcscmp)(const wchar_t *a, const wchar_t *b) {
  return MODEL(wcsncmp)(a, b, SIZE_MAX);
}

int MODEL(wcsncasecmp)(const wchar_t *a, const wchar_t *b, size_t limit) {
  MODEL(strcasecmp)(NARROW(a, limit), NARROW(b, limit));
  return wcsncasecmp(a, b, limit);
}

int MODEL(wcscasecmp)(const wchar_t *a, const wchar_t *b) {
  return MODEL(wcsncasecmp)(a, b, SIZE_MAX);
}

size_t MODEL(wcslen)(const wchar_t *text) {
  MODEL(strlen)(NARROW(text, SIZE_MAX));
  return wcslen(text);
}

static void searched(const wchar_t *text, const wchar_t *wanted) {
  MODEL(strcspn)(NARROW(text, SIZE_MAX), NARROW(wanted, SIZE_MAX));
}

wchar_t *MODEL(wcschr)(const wchar_t *text, wchar_t wanted) {
  searched(text, (wchar_t[]){wanted, 0});
  return wcschr(text, wanted);
}

wchar_t *MODEL(wcsrchr)(const wchar_t *text, wchar_t wanted) {
  searched(text, (wchar_t[]){wanted, 0});
  return wcsrchr(text, wanted);
}

size_t MODEL(wcscspn)(const wchar_t *text, const wchar_t *rejected) {
  searched(text, rejected);
  return wcscspn(text, rejected);
}

wchar_t *MODEL(wcstok)(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
  wchar_t *token = wcstok(text, separators, rest);
  if (token)
    __byway_split_off((char *)NARROW(token, SIZE_MAX), NARROW(separators, SIZE_MAX));
  return token;
}

wchar_t *MODEL(wcsstr)(const wchar_t *text, const wchar_t *wanted) {
  MODEL(strstr)(NARROW(text, SIZE_MAX), NARROW(wanted, SIZE_MAX));
  return wcsstr(text, wanted);
}

long MODEL(wcstol)(const wchar_t *text, wchar_t **end, int base) {
  MODEL(strtol)(NARROW(text, SIZE_MAX), NULL, base);
  return wcstol(text, end, base);
}
SAME_MODEL(wcstoll, wcstol);
SAME_MODEL(__isoc23_wcstol, wcstol);

unsigned long MODEL(wcstoul)(const wchar_t *text, wchar_t **end, int base) {
  MODEL(strtoul)(NARROW(text, SIZE_MAX), NULL, base);
  return wcstoul(text, end, base);
}
SAME_MODEL(wcstoull, wcstoul);
SAME_MODEL(__isoc23_wcstoul, wcstoul);

double MODEL(wcstod)(const wchar_t *text, wchar_t **end) {
  MODEL(strtod)(NARROW(text, SIZE_MAX), NULL);
  return wcstod(text, end);
}

wchar_t *MODEL(wmemmove)(wchar_t *to, const wchar_t *from, size_t count) {
  __byway_shadow_copy(to, from, count * sizeof *to);
  return wmemmove(to, from, count);
}
SAME_MODEL(wmemcpy, wmemmove);

wchar_t *MODEL(wcscpy)(wchar_t *to, const wchar_t *from) {
  return MODEL(wmemmove)(to, from, wcslen(from) + 1);
}

wchar_t *MODEL(wcsncpy)(wchar_t *to, const wchar_t *from, size_t count) {
  __byway_shadow_copy(to, from, wcsnlen(from, count) * sizeof *to);
  return wcsncpy(to, from, count);
}

wchar_t *MODEL(wcsdup)(const wchar_t *text) {
  wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *copy);
  return copy ? MODEL(wcscpy)(copy, text) : NULL;
}
