/* A list of distinct words, and the file format that AFL++ and libFuzzer share for one. */
#pragma once

#include "base/error.h"
#include "base/map.h"

enum { WORD_LIMIT = 128 }; /* bytes; AFL++ takes no more */

typedef struct {
  uint8_t *bytes; /* stay where they are as the dictionary grows */
  uint32_t size;
  bool may_be_partial; /* it is not written if another starts with it */
} Word;

/* A zeroed one is empty. */
typedef struct {
  Vec(Word) words;
  Map known;
  Strings warnings; /* of lines that were skipped, one for each file */
} Dictionary;

/* Ignores a word that is there already, empty or too long. */
void dictionary_add(Dictionary *dictionary, const void *bytes, size_t size, bool may_be_partial);

/* Adds the words of a file, or of a folder that has a file for each. */
bool dictionary_read(Dictionary *dictionary, const char *path, Error *error);

/* The file's text. The caller frees it. */
char *dictionary_format(const Dictionary *dictionary);

void dictionary_free(Dictionary *dictionary);
