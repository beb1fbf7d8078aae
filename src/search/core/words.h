/* The words that mutations draw from: the user's, the program's own texts, and those that the
 * search has solved. Threads may share them. */
#pragma once

#include "base/random.h"
#include "corpus/dictionary.h"

#include <llvm-c/Core.h>

typedef struct Words Words;

/* Either may be NULL. `given` must outlive the result. */
Words *words_new(const Dictionary *given, LLVMModuleRef module);
void words_free(Words *words);

void words_add_solved(Words *words, const uint8_t *bytes, size_t size, bool may_be_partial);

/* Returns false if the source that it chose has none. */
bool words_pick(Words *words, Random *random, Word *word);

/* Only while no other thread uses them. */
Dictionary *words_solved(Words *words);
