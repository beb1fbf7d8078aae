#include "search/core/words.h"

#include "base/hash.h"
#include "instrument/literals.h"
#include "instrument/name_tables.h"
#include "search/tuning.h"
#include "solver/candidate.h"

#include <pthread.h>

struct Words {
  const Dictionary *given;
  Dictionary literals;
  NameTables tables;
  Map table_by_name;    /* counting from 1 */
  pthread_mutex_t lock; /* over what follows */
  Map table_by_hash;
  Dictionary solved;
};

static void add_words_of(Dictionary *dictionary, const char *text) {
  for (size_t size; *text; text += MAX(size, 1)) {
    for (size = 0; candidate_is_word_byte((uint8_t)text[size]);)
      size++;
    if (size >= LITERAL_WORD_LEAST_SIZE)
      dictionary_add(dictionary, text, size, false);
  }
}

/* Keywords that a program only hashes never show in a comparison, but they are among its texts. So
 * are whole statements, in an interpreter that is partly written in its own language. */
static void add_literals(Dictionary *literals, LLVMModuleRef module) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    const char *text = literal_text(global);
    if (!text || (literal_is_prose(text) && literal_tells_of_failure(text)))
      continue;
    dictionary_add(literals, text, strlen(text), false);
    add_words_of(literals, text);
  }
}

static Keys table_number(const Words *words, uint32_t number) {
  const Bytes *names = number ? &words->tables.items[number - 1].names : &(Bytes){0};
  return (Keys){(const char *)names->items, names->count};
}

static void add_tables(Words *words, LLVMModuleRef module) {
  words->tables = name_tables_find(module);
  for (uint32_t number = 1; number <= words->tables.count; number++) {
    Keys keys = table_number(words, number);
    for (const char *name = keys.texts; name < keys.texts + keys.size; name += strlen(name) + 1) {
      uint32_t *largest = map_at(&words->table_by_name, hash_text(name));
      if (table_number(words, *largest).size < keys.size)
        *largest = number;
    }
  }
}

Words *words_new(const Dictionary *given, LLVMModuleRef module) {
  Words *words = memory_new(1, sizeof *words);
  words->given = given && given->words.count ? given : NULL;
  pthread_mutex_init(&words->lock, NULL);
  if (module) {
    add_literals(&words->literals, module);
    add_tables(words, module);
  }
  return words;
}

void words_free(Words *words) {
  if (!words)
    return;
  dictionary_free(&words->literals);
  dictionary_free(&words->solved);
  name_tables_free(&words->tables);
  map_free(&words->table_by_name);
  map_free(&words->table_by_hash);
  pthread_mutex_destroy(&words->lock);
  free(words);
}

void words_add_solved(Words *words, const uint8_t *bytes, size_t size, bool may_be_partial) {
  pthread_mutex_lock(&words->lock);
  dictionary_add(&words->solved, bytes, size, may_be_partial);
  pthread_mutex_unlock(&words->lock);
}

bool words_pick(Words *words, Random *random, Word *word) {
  const Dictionary *dictionary = words->given && random_one_in(random, 2) ? words->given
                                 : random_one_in(random, 2)               ? &words->solved
                                                                          : &words->literals;
  pthread_mutex_lock(&words->lock);
  size_t count = dictionary->words.count;
  if (count)
    *word = dictionary->words.items[random_below(random, count)];
  pthread_mutex_unlock(&words->lock);
  return count;
}

Keys words_table_with(Words *words, const uint8_t *name, size_t size, uint32_t hash) {
  uint32_t number = map_get(&words->table_by_name, hash_bytes(name, size));
  if (number && hash) {
    pthread_mutex_lock(&words->lock);
    *map_at(&words->table_by_hash, hash) = number;
    pthread_mutex_unlock(&words->lock);
  }
  return table_number(words, number);
}

Keys words_table_behind(Words *words, uint32_t hash) {
  pthread_mutex_lock(&words->lock);
  uint32_t number = map_get(&words->table_by_hash, hash);
  pthread_mutex_unlock(&words->lock);
  return table_number(words, number);
}

Dictionary *words_solved(Words *words) {
  return &words->solved;
}
