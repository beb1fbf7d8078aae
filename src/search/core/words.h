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

/* The keys of a table, each ended by a NUL. */
typedef struct {
  const char *texts;
  size_t size; /* 0 for no table */
} Keys;

/* The largest of the program's constant tables that has this name. Unless `hash` is 0, that is from
 * now on the table behind it. */
Keys words_table_with(Words *words, const uint8_t *name, size_t size, uint32_t hash);
Keys words_table_behind(Words *words, uint32_t hash);

/* Only while no other thread uses them. */
Dictionary *words_solved(Words *words);
