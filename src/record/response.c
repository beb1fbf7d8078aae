/* Response files, quoted as GCC and clang expect on Unix. */
#include "record/arguments.h"

#include "base/file.h"

#include <ctype.h>
#include <sys/stat.h>

/* A file that names itself is the compiler's to refuse. */
enum { MAX_NESTING = 16, MAX_FILES = 4096 };

typedef struct {
  Strings words;
  unsigned depth, files;
  bool may_read_streams, has_read_stream;
} Expansion;

/* The word at `*at`, leaving `*at` after it. */
static char *take_word(const char **at) {
  Text word = {0};
  char quote = 0;
  for (; **at && (quote || !isspace((unsigned char)**at)); ++*at) {
    if (**at == '\\' && (*at)[1])
      text_add_bytes(&word, ++*at, 1);
    else if (quote ? **at == quote : **at == '"' || **at == '\'')
      quote = quote ? 0 : **at;
    else
      text_add_bytes(&word, *at, 1);
  }
  return text_take(&word);
}

bool arguments_is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool read_response(Expansion *expansion, const char *path, Bytes *content) {
  bool is_stream = expansion->may_read_streams && arguments_is_stream(path);
  expansion->has_read_stream |= is_stream;
  return (is_stream || file_is_regular(path)) && file_read(path, content, &(Error){0});
}

static void expand_word(Expansion *expansion, const char *word) {
  Bytes content = {0};
  if (word[0] != '@' || expansion->depth == MAX_NESTING || expansion->files++ >= MAX_FILES ||
      !read_response(expansion, word + 1, &content)) {
    strings_add(&expansion->words, word);
    vec_free(&content);
    return;
  }
  const char *at = (const char *)content.items;
  if (text_starts_with(at, "\xef\xbb\xbf"))
    at += 3;
  expansion->depth++;
  while (*(at += strspn(at, " \t\r\n\f\v"))) {
    char *inner = take_word(&at);
    expand_word(expansion, inner);
    free(inner);
  }
  expansion->depth--;
  vec_free(&content);
}

Strings arguments_expand(char *const *words) {
  Expansion expansion = {0};
  for (; *words; words++)
    expand_word(&expansion, *words);
  return expansion.words;
}

char *arguments_drain_streams(char *const *words) {
  Expansion expansion = {.may_read_streams = true};
  for (; *words; words++)
    expand_word(&expansion, *words);
  Text text = {0};
  for (size_t i = 0; expansion.has_read_stream && i < expansion.words.count; i++) {
    text_add(&text, "\"");
    for (const char *letter = expansion.words.items[i]; *letter; letter++)
      text_add(&text, *letter == '"' || *letter == '\\' ? "\\%c" : "%c", *letter);
    text_add(&text, "\"\n");
  }
  strings_free(&expansion.words);
  return expansion.has_read_stream ? text_take(&text) : NULL;
}
