#include "search/core/words.h"

#include "instrument/literals.h"
#include "search/tuning.h"
#include "solver/candidate.h"

#include <pthread.h>

struct Words {
  const Dictionary *given;
  Dictionary literals;
  pthread_mutex_t lock; /* over what follows */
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

Words *words_new(const Dictionary *given, LLVMModuleRef module) {
  Words *words = memory_new(1, sizeof *words);
  words->given = given && given->words.count ? given : NULL;
  pthread_mutex_init(&words->lock, NULL);
  if (module)
    add_literals(&words->literals, module);
  return words;
}

void words_free(Words *words) {
  if (!words)
    return;
  dictionary_free(&words->literals);
  dictionary_free(&words->solved);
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

Dictionary *words_solved(Words *words) {
  return &words->solved;
}
