#include "search/options/edits.h"

#include "abi/channel.h"
#include "options/packed.h"
#include "search/tuning.h"

/* Puts `words` in the place of `removed` words from `first` on. */
static void splice(Strings *command, size_t first, size_t removed, const Strings *words) {
  Strings result = {0};
  for (size_t i = 0; i <= command->count; i++) {
    if (i == first)
      strings_add_all(&result, words);
    if (i < command->count && (i < first || i >= first + removed))
      strings_add(&result, command->items[i]);
  }
  strings_free(command);
  *command = result;
}

/* Where one of the phrases starts. The command is not empty. */
static size_t pick_phrase(Random *random, const Strings *command) {
  size_t chosen = 0;
  for (size_t first = 0, count = 1; first < command->count;
       first += packed_phrase_size(command, first), count++)
    chosen = random_one_in(random, (uint32_t)count) ? first : chosen;
  return chosen;
}

/* A word without a dash, such as a subcommand, goes first, where nothing takes it for a value. */
void edits_add_phrase(const Editing *editing, Strings *command, const Strings *phrase) {
  const char *word = phrase->items[0];
  size_t size = catalog_name_size(editing->catalog, word), first = 0;
  bool repeats = random_one_in(editing->random, OPTIONS_REPEAT_ODDS);
  for (; first < command->count; first += packed_phrase_size(command, first)) {
    const char *other = command->items[first];
    if (packed_is_value(word) && !packed_is_value(other))
      break;
    if (!repeats && (packed_is_value(word) || (catalog_name_size(editing->catalog, other) == size &&
                                               strncmp(word, other, size) == 0))) {
      splice(command, first, packed_phrase_size(command, first), phrase);
      return;
    }
  }
  splice(command, first, 0, phrase);
}

void edits_add_any(const Editing *editing, Strings *command) {
  Strings phrase = {0};
  if (catalog_pick(editing->catalog, editing->random, &phrase))
    edits_add_phrase(editing, command, &phrase);
  strings_free(&phrase);
}

void edits_add_partner(const Editing *editing, Strings *command) {
  Strings phrase = {0};
  if (!command->count)
    edits_add_any(editing, command);
  if (command->count &&
      catalog_pick_partner(editing->catalog, editing->random,
                           command->items[pick_phrase(editing->random, command)], &phrase))
    edits_add_phrase(editing, command, &phrase);
  strings_free(&phrase);
}

void edits_drop_phrase(const Editing *editing, Strings *command) {
  if (!command->count)
    return;
  size_t first = pick_phrase(editing->random, command);
  splice(command, first, packed_phrase_size(command, first), &(Strings){0});
}

/* The solver finds the values that a program compares with. These are for those that it hands to a
 * library, or that only have to be small, large or of some shape. */
static void add_guess(const Editing *editing, Text *text) {
  static const char *const guesses[] = {"0",          "1",   "2",    "3",   "8",     "16",
                                        "100",        "256", "4096", "-1",  "65536", "2147483647",
                                        "4294967296", "a",   "1,2",  "1.5", "a=1",   "1:1"};
  Random *random = editing->random;
  Word word;
  if (random_one_in(random, 3))
    text_add(text, "%c", (int)(' ' + random_below(random, '~' - ' ' + 1)));
  else if (random_one_in(random, 2) && words_pick(editing->words, random, &word) &&
           word.size <= OPTIONS_GUESS_SIZE_LIMIT)
    text_add_bytes(text, word.bytes, word.size);
  else
    text_add(text, "%s", guesses[random_below(random, COUNT_OF(guesses))]);
}

/* The value is what `word` has from `start` on. It is replaced, or gains a part at either end. */
static char *change_word(const Editing *editing, const char *word, size_t start) {
  if (!start && editing->has_file && random_one_in(editing->random, OPTIONS_FILE_ODDS))
    return text_copy(PLACEHOLDER_FILE);
  uint32_t way = random_below(editing->random, 4);
  Text text = {0};
  text_add(&text, "%.*s", (int)(way == 0 ? strlen(word) : start), word);
  add_guess(editing, &text);
  text_add(&text, "%s", way == 1 ? word + start : "");
  return text_take(&text);
}

void edits_change_value(const Editing *editing, Strings *command) {
  if (!command->count)
    return;
  size_t first = pick_phrase(editing->random, command), size = packed_phrase_size(command, first);
  char **word = &command->items[first + (size > 1) + random_below(editing->random, size - 1)];
  size_t start =
      size > 1 || packed_is_value(*word) ? 0 : catalog_name_size(editing->catalog, *word);
  if (start && !(*word)[start])
    return; /* it takes no value */
  char *changed = change_word(editing, *word, start + (start && (*word)[start] == '='));
  free(*word);
  *word = changed;
}
