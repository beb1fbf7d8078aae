/* Under @options, notes the options that the program declares to libc's parsers. Asking at run time
 * also finds the tables that it builds, and those of its subcommands. */
#include "runtime/guest/guest.h"

#include <argp.h>
#include <getopt.h>
#include <stdio.h>

int __posix_getopt(int argc, char *const *argv, const char *letters);

static bool has_parsed; /* in this run */

void __byway_options_reset(void) {
  has_parsed = false;
}

static bool is_new_table(const void *table) {
  if (!table || !__byway_setup.has_options)
    return false;
  DeclaredOptions *declared = &__byway_channel->declared;
  uint32_t count = declared->table_count;
  for (uint32_t i = 0; i < count && i < DECLARED_TABLE_LIMIT; i++)
    if (declared->tables[i] == (uintptr_t)table)
      return false;
  if (count >= DECLARED_TABLE_LIMIT)
    return false;
  declared->tables[count] = (uintptr_t)table;
  declared->table_count = count + 1;
  return true;
}

static void declare(const char *dashes, const char *name, OptionForm form) {
  DeclaredOptions *declared = &__byway_channel->declared;
  uint32_t count = declared->count;
  if (count >= DECLARED_LIMIT)
    return;
  snprintf(declared->options[count].name, DECLARED_NAME_LIMIT, "%s%s", dashes, name);
  declared->options[count].form = (uint8_t)form;
  declared->count = count + 1;
}

static bool is_letter(int key) {
  return key > ' ' && key <= '~' && key != ':' && key != '-';
}

static OptionForm form_of_letter(const char *letter) {
  return letter[1] != ':'   ? OPTION_TAKES_NOTHING
         : letter[2] != ':' ? OPTION_TAKES_VALUE
                            : OPTION_MAY_TAKE_VALUE;
}

static void declare_letters(const char *letters) {
  for (const char *letter = letters + (*letters == '+'); *letter; letter++)
    if (is_letter(*letter))
      declare("-", (char[]){*letter, '\0'}, form_of_letter(letter));
}

static void declare_words(const struct option *words, const char *letters) {
  for (const struct option *word = words; word->name; word++) {
    const char *letter = !word->flag && is_letter(word->val) ? strchr(letters, word->val) : NULL;
    bool is_alias = letter && (int)form_of_letter(letter) == word->has_arg;
    declare("--", word->name, is_alias ? OPTION_IS_ALIAS : (OptionForm)word->has_arg);
  }
}

/* getopt remembers its place in the arguments of the last run, unless optind is 0. */
static void begin_parsing(int argc, char *const *argv, const char *letters,
                          const struct option *words) {
  if (__byway_options_parsed)
    __byway_options_parsed(argc, argv, letters, words);
  if (__byway_setup.has_options && !has_parsed && optind == 1)
    optind = 0;
  has_parsed = true;
  if (is_new_table(letters))
    declare_letters(letters);
  if (letters && words && is_new_table(words))
    declare_words(words, letters);
}

int __byway_getopt(int argc, char *const *argv, const char *letters) {
  begin_parsing(argc, argv, letters, NULL);
  return getopt(argc, argv, letters);
}

int __byway___posix_getopt(int argc, char *const *argv, const char *letters) {
  begin_parsing(argc, argv, letters, NULL);
  return __posix_getopt(argc, argv, letters);
}

int __byway_getopt_long(int argc, char *const *argv, const char *letters,
                        const struct option *words, int *index) {
  begin_parsing(argc, argv, letters, words);
  return getopt_long(argc, argv, letters, words, index);
}

int __byway_getopt_long_only(int argc, char *const *argv, const char *letters,
                             const struct option *words, int *index) {
  begin_parsing(argc, argv, letters, words);
  return getopt_long_only(argc, argv, letters, words, index);
}

static void declare_rows(const struct argp_option *row) {
  for (OptionForm form = OPTION_TAKES_NOTHING; row->key || row->name || row->doc || row->group;
       row++) {
    if (!(row->flags & OPTION_ALIAS))
      form = !row->arg                          ? OPTION_TAKES_NOTHING
             : row->flags & OPTION_ARG_OPTIONAL ? OPTION_MAY_TAKE_VALUE
                                                : OPTION_TAKES_VALUE;
    if (row->flags & OPTION_DOC)
      continue;
    if (is_letter(row->key))
      declare("-", (char[]){(char)row->key, '\0'}, form);
    if (row->name)
      declare("--", row->name, is_letter(row->key) ? OPTION_IS_ALIAS : form);
  }
}

static void declare_parser(const struct argp *parser) {
  if (is_new_table(parser->options))
    declare_rows(parser->options);
  for (const struct argp_child *child = parser->children; child && child->argp; child++)
    declare_parser(child->argp);
}

error_t __byway_argp_parse(const struct argp *parser, int argc, char **argv, unsigned flags,
                           int *end, void *input) {
  if (parser)
    declare_parser(parser);
  return argp_parse(parser, argc, argv, flags, end, input);
}
