#include "base/text.h"

#include "base/json.h"

#include <ctype.h>
#include <stdio.h>

char *text_copy(const char *text) {
  return memory_copy(text, strlen(text));
}

char *text_format_list(const char *format, va_list arguments) {
  char *text;
  if (vasprintf(&text, format, arguments) < 0)
    memory_exhausted();
  return text;
}

char *text_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_format_list(format, arguments);
  va_end(arguments);
  return text;
}

char *text_printable(const char *text) {
  json_t *valid = json_text(text);
  char *plain = text_copy(json_string_value(valid));
  json_decref(valid);
  for (uint8_t *byte = (uint8_t *)plain; *byte; byte++) {
    if (byte[0] == 0xc2 && byte[1] < 0xa0) /* the controls from 128 up */
      byte[0] = byte[1] = '?';
    if (iscntrl(*byte))
      *byte = *byte == '\t' ? ' ' : '?';
  }
  return plain;
}

bool text_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_starts_with_any(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (text_starts_with(text, *prefixes))
      return true;
  return false;
}

bool text_ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), wanted = strlen(suffix);
  return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

void text_add_bytes(Text *text, const void *bytes, size_t size) {
  vec_reserve(text, text->count + size + 1);
  vec_append(text, bytes, size);
  text->items[text->count] = '\0';
}

void text_add(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *added = text_format_list(format, arguments);
  va_end(arguments);
  text_add_bytes(text, added, strlen(added));
  free(added);
}

void text_add_shell_word(Text *text, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-";
  if (*word && !word[strspn(word, plain)]) {
    text_add(text, "%s", word);
    return;
  }
  text_add(text, "'");
  for (; *word; word++) {
    if (*word == '\'')
      text_add(text, "'\\''");
    else
      text_add_bytes(text, word, 1);
  }
  text_add(text, "'");
}

void text_add_escaped(Text *text, const void *bytes, size_t size) {
  for (const uint8_t *byte = bytes; size--; byte++) {
    if (*byte == '\\' || *byte == '"')
      text_add(text, "\\%c", *byte);
    else if (*byte < ' ' || *byte > '~')
      text_add(text, "\\x%02x", *byte);
    else
      text_add_bytes(text, byte, 1);
  }
}

char *text_take(Text *text) {
  char *taken = text->items ? text->items : text_copy("");
  taken[text->count] = '\0';
  *text = (Text){0};
  return taken;
}

static void add_owned(Strings *strings, char *text) {
  vec_reserve(strings, strings->count + 2);
  strings->items[strings->count++] = text;
  strings->items[strings->count] = NULL;
}

void strings_add(Strings *strings, const char *text) {
  add_owned(strings, text_copy(text));
}

void strings_add_format(Strings *strings, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_owned(strings, text_format_list(format, arguments));
  va_end(arguments);
}

void strings_add_all(Strings *strings, const Strings *more) {
  vec_each (text, more)
    strings_add(strings, *text);
}

void strings_add_split(Strings *strings, const char *text, const char *separators) {
  while (*(text += strspn(text, separators))) {
    size_t length = strcspn(text, separators);
    add_owned(strings, memory_copy(text, length));
    text += length;
  }
}

bool strings_contain(const Strings *strings, const char *text) {
  vec_each (item, strings)
    if (strcmp(*item, text) == 0)
      return true;
  return false;
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(Strings *strings) {
  vec_sort(strings, compare_strings);
}

void strings_free(Strings *strings) {
  vec_each (text, strings)
    free(*text);
  vec_free(strings);
}

char *strings_as_command(const Strings *strings) {
  Text command = {0};
  vec_each (word, strings) {
    if (command.count)
      text_add(&command, " ");
    text_add_shell_word(&command, *word);
  }
  return text_take(&command);
}
