/* How options travel with an input, under @options.
 *
 * They are *packed* in front of the input's *content*. So whatever handles inputs handles both, and
 * the solver sets the bytes of an option as it does those of a file:
 *
 *     MARK   "-w" NUL WORD_END   "80" NUL WORD_END   END   content
 *
 * The NUL is the one that the program finds at the end of the word, so that the solver can make the
 * word longer. An input that does not start exactly so is all content, and has no options. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* An argument that stands for the options. */
#define PLACEHOLDER_OPTIONS "@options"

#define OPTIONS_MARK "\xb7\x0f\xe1\x9c"
enum { OPTIONS_MARK_SIZE = sizeof OPTIONS_MARK - 1, OPTIONS_WORD_END = 0x1e, OPTIONS_END = 0x1d };
enum { OPTIONS_WORD_LIMIT = 32, OPTIONS_SIZE_LIMIT = 2048 };

static inline bool options_allow_byte(uint8_t byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\t';
}

/* Users run these words unconfined, and on other machines. So no word may lead out of the working
 * directory, and none may pass for a placeholder, but for the input's file as a word of its own. */
static inline bool options_allow_word(const char *word) {
  const char *slash = strchr(word, '/'), *equals = strchr(word, '=');
  bool may_be_absolute = slash && (slash == word || strstr(word, "=/") ||
                                   (*word == '-' && (!equals || slash < equals)));
  return !may_be_absolute && !strstr(word, "..") && !strstr(word, "@arg") &&
         strcmp(word, PLACEHOLDER_OPTIONS) != 0 && (!strstr(word, "@@") || strcmp(word, "@@") == 0);
}

static inline bool options_are_marked(const uint8_t *input, size_t size) {
  return size > OPTIONS_MARK_SIZE && memcmp(input, OPTIONS_MARK, OPTIONS_MARK_SIZE) == 0;
}

/* Where the content starts: 0 if the input has no options. */
static inline size_t options_size(const uint8_t *input, size_t size) {
  if (!options_are_marked(input, size))
    return 0;
  size_t at = OPTIONS_MARK_SIZE, end = size < OPTIONS_SIZE_LIMIT ? size : OPTIONS_SIZE_LIMIT;
  for (unsigned count = 0; count < OPTIONS_WORD_LIMIT; count++) {
    const char *word = (const char *)input + at;
    while (at < end && options_allow_byte(input[at]))
      at++;
    if (at + 2 >= end || input[at] || input[at + 1] != OPTIONS_WORD_END ||
        !options_allow_word(word))
      return 0;
    at += 2;
    if (input[at] == OPTIONS_END)
      return at + 1;
  }
  return 0;
}

/* Loops over the words of an input whose options_size is `size`. */
#define options_each_word(word, input, size)                                                       \
  for (const char *(word) = (size) ? (const char *)(input) + OPTIONS_MARK_SIZE : NULL;             \
       (word) && *(word) != OPTIONS_END; (word) += strlen(word) + 2)

/* The options that a program has told getopt or argp of. */
typedef enum {
  OPTION_TAKES_NOTHING, /* these three as in getopt.h */
  OPTION_TAKES_VALUE,
  OPTION_MAY_TAKE_VALUE,
  OPTION_IS_ALIAS, /* of one with a shorter name */
  OPTION_IS_UNDECLARED,
} OptionForm;

enum { DECLARED_NAME_LIMIT = 63, DECLARED_LIMIT = 1024, DECLARED_TABLE_LIMIT = 32 };

typedef struct {
  char name[DECLARED_NAME_LIMIT]; /* with its dashes */
  uint8_t form;                   /* an OptionForm */
} DeclaredOption;

typedef struct {
  uint32_t count, table_count;
  uint64_t tables[DECLARED_TABLE_LIMIT]; /* the addresses of those that were read */
  DeclaredOption options[DECLARED_LIMIT];
} DeclaredOptions;
