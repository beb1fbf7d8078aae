#include "corpus/dictionary.h"

#include "base/file.h"
#include "base/hash.h"

#include <ctype.h>

void dictionary_add(Dictionary *dictionary, const void *bytes, size_t size, bool may_be_partial) {
  if (!size || size > WORD_LIMIT)
    return;
  uint32_t *number = map_at(&dictionary->known, hash_bytes(bytes, size));
  if (!*number) {
    vec_push(&dictionary->words, (Word){memory_copy(bytes, size), (uint32_t)size, true});
    *number = (uint32_t)dictionary->words.count;
  }
  dictionary->words.items[*number - 1].may_be_partial &= may_be_partial;
}

/* Decodes the text between the quotes. Returns what is wrong with it, or NULL. */
static const char *unescape(const char *text, const char *end, Bytes *word) {
  while (text < end) {
    if (*text != '\\') {
      vec_push(word, (uint8_t)*text++);
    } else if (end - text >= 2 && (text[1] == '\\' || text[1] == '"')) {
      vec_push(word, (uint8_t)text[1]);
      text += 2;
    } else if (end - text >= 4 && text[1] == 'x' && isxdigit((unsigned char)text[2]) &&
               isxdigit((unsigned char)text[3])) {
      vec_push(word, (uint8_t)strtoul((char[]){text[2], text[3], '\0'}, NULL, 16));
      text += 4;
    } else {
      return "a backslash starts none of \\\\, \\\" and \\xNN";
    }
  }
  return NULL;
}

/* The first quote that a comment follows, or else the last. AFL++ needs none within a word
 * escaped. */
static const char *find_closing_quote(const char *open) {
  for (const char *at = open + 1; *at; at += 1 + (*at == '\\' && at[1]))
    if (*at == '"' && at[1] && strchr(" \t", at[1]) && at[1 + strspn(at + 1, " \t")] == '#')
      return at;
  return strrchr(open, '"');
}

static bool is_blank(const char *line) {
  line += strspn(line, " \t");
  return !*line || *line == '#';
}

static const char *read_line(Dictionary *dictionary, const char *line) {
  if (is_blank(line))
    return NULL;
  const char *open = strchr(line, '"'), *close = open ? find_closing_quote(open) : NULL;
  if (open == close)
    return "there is no word in double quotes";
  const char *rest = close + 1 + strspn(close + 1, " \t");
  if (*rest && *rest != '#')
    return "something follows the closing quote";
  Bytes word = {0};
  const char *fault = unescape(open + 1, close, &word);
  if (!fault)
    dictionary_add(dictionary, word.items, word.count, false);
  vec_free(&word);
  return fault;
}

/* AFL++ skips a line that it cannot read, so dictionaries in use have some. A file that has no
 * other lines is no dictionary. */
static bool read_file(Dictionary *dictionary, const char *path, Error *error) {
  Strings lines = {0}, faults = {0};
  bool has_word = false;
  bool ok = file_read_lines(path, &lines, error);
  for (size_t i = 0; ok && i < lines.count; i++) {
    const char *fault = read_line(dictionary, lines.items[i]);
    if (fault)
      strings_add_format(&faults, "%s:%zu: %s", path, i + 1, fault);
    has_word |= !fault && !is_blank(lines.items[i]);
  }
  if (faults.count && !has_word)
    ok = error_set(error, "%s\nA dictionary's lines read \"word\" or name=\"word\".",
                   faults.items[0]);
  else if (faults.count > 1)
    strings_add_format(&dictionary->warnings, "%s; this line and %zu more are skipped",
                       faults.items[0], faults.count - 1);
  else if (faults.count)
    strings_add_format(&dictionary->warnings, "%s; this line is skipped", faults.items[0]);
  strings_free(&faults);
  strings_free(&lines);
  return ok;
}

static bool read_folder(Dictionary *dictionary, const char *path, Error *error) {
  Strings names = {0};
  Bytes word = {0};
  bool ok = file_list(path, &names, error);
  for (size_t i = 0; ok && i < names.count; i++) {
    char *file = file_resolve(path, names.items[i]);
    if (file_is_regular(file) && (ok = file_read(file, &word, error)))
      dictionary_add(dictionary, word.items, word.count, false);
    free(file);
  }
  vec_free(&word);
  strings_free(&names);
  return ok;
}

bool dictionary_read(Dictionary *dictionary, const char *path, Error *error) {
  return (file_is_directory(path) ? read_folder : read_file)(dictionary, path, error);
}

char *dictionary_format(const Dictionary *dictionary) {
  Map beginnings = {0};
  vec_each (word, &dictionary->words)
    for (uint32_t size = 1; size < word->size; size++)
      map_add(&beginnings, hash_bytes(word->bytes, size));
  Text text = {0};
  text_add(&text, "# byway dictionary, format 1: for afl-fuzz -x, and libFuzzer's -dict=\n");
  vec_each (word, &dictionary->words) {
    if (word->may_be_partial && map_find(&beginnings, hash_bytes(word->bytes, word->size)))
      continue;
    text_add(&text, "\"");
    text_add_escaped(&text, word->bytes, word->size);
    text_add(&text, "\"\n");
  }
  map_free(&beginnings);
  return text_take(&text);
}

void dictionary_free(Dictionary *dictionary) {
  vec_each (word, &dictionary->words)
    free(word->bytes);
  vec_free(&dictionary->words);
  map_free(&dictionary->known);
  strings_free(&dictionary->warnings);
}
