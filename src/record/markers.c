#include "record/markers.h"

#include <ctype.h>

MarkedLine markers_begin(const Bytes *text) {
  const char *start = text->count ? (const char *)text->items : "";
  return (MarkedLine){.file = text_copy(""), .next = start, .end = start + text->count};
}

/* Undoes the escape after a backslash at `*at`, leaving `*at` on its last character. */
static char unescape(const char **at, const char *end) {
  const char *escape = ++*at;
  if (end - escape >= 3 && isdigit((unsigned char)*escape)) {
    *at += 2;
    return (char)((escape[0] & 3) << 6 | (escape[1] & 7) << 3 | (escape[2] & 7));
  }
  return *escape == 'n' ? '\n' : *escape == 't' ? '\t' : *escape;
}

static bool read_marker(MarkedLine *line) {
  const char *at = line->start, *end = at + line->length;
  if (line->length < 3 || at[0] != '#' || at[1] != ' ' || !isdigit((unsigned char)at[2]))
    return false;
  uint32_t number = 0;
  for (at += 2; at < end && isdigit((unsigned char)*at); at++)
    number = number * 10 + (uint32_t)(*at - '0');
  if (end - at < 3 || at[1] != '"')
    return false;
  Text file = {0};
  for (at += 2; at < end && *at != '"'; at++) {
    char letter = *at == '\\' && at + 1 < end ? unescape(&at, end) : *at;
    text_add_bytes(&file, &letter, 1);
  }
  free(line->file);
  line->file = text_take(&file);
  line->number = number;
  line->is_system = memchr(at, '3', (size_t)(end - at));
  return true;
}

bool markers_next(MarkedLine *line) {
  if (line->next == line->end) {
    free(line->file);
    line->file = NULL;
    return false;
  }
  const char *newline = memchr(line->next, '\n', (size_t)(line->end - line->next));
  line->start = line->next;
  line->length = (size_t)((newline ?: line->end) - line->start);
  line->next = newline ? newline + 1 : line->end;
  line->number += !line->is_marker;
  line->is_marker = read_marker(line);
  return true;
}

void markers_add(Text *text, uint32_t number, const char *file, bool is_system) {
  text_add(text, "# %u \"", number);
  for (const char *letter = file; *letter; letter++) {
    if (*letter == '"' || *letter == '\\' || !isprint((unsigned char)*letter))
      text_add(text, "\\%03o", (unsigned char)*letter);
    else
      text_add_bytes(text, letter, 1);
  }
  text_add(text, is_system ? "\" 3\n" : "\"\n");
}
