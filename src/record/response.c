/* Response files, quoted as GCC and clang expect on Unix. */
#include "record/arguments.h"

#include "base/file.h"

#include <ctype.h>

/* A file that names itself is the compiler's to refuse. */
enum { MAX_NESTING = 16, MAX_FILES = 4096 };

typedef struct {
  Strings words;
  unsigned depth, files;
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

static void expand_word(Expansion *expansion, const char *word) {
  Bytes content = {0};
  /* Reading a pipe would leave nothing for the compiler. */
  if (word[0] != '@' || expansion->depth == MAX_NESTING || expansion->files++ >= MAX_FILES ||
      !file_is_regular(word + 1) || !file_read(word + 1, &content, &(Error){0})) {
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
