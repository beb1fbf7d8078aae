/* C text as tokens that remember where they were written. They point into the text. */
#pragma once

#include "base/text.h"
#include "record/token.h"

typedef struct {
  Token token;
  const char *file;
  uint32_t line, column; /* from 1, in bytes */
  bool follows_space;
  const char *macro; /* in whose definition it was written; NULL outside any */
} Word;

typedef Vec(Word) Words;

/* Some consecutive words. */
typedef struct {
  const Word *begin, *end;
} Stretch;

static inline Stretch words_all(const Words *words) {
  return (Stretch){words->items, words->items + words->count};
}

/* Reads a source file. Its directives go to `directives`, each beginning with its `#`, which has
 * the column 0. Line continuations in `text` are blanked. */
void words_read_source(const char *file, char *text, Words *code, Words *directives);

/* Reads preprocessed text, leaving out system headers. `files` gets, and owns, their names. */
void words_read_expanded(const Bytes *text, Words *words, Strings *files);

bool word_equals(const Word *a, const Word *b);

/* 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
int word_nesting(const Word *word);

/* The word after the bracket that closes `open`; NULL if none does before `end`. */
const Word *words_after_group(const Word *open, const Word *end);

/* Without any parentheses round the whole. */
Stretch words_unwrapped(Stretch stretch);

/* Whether it needs no parentheses as an operand, as `list->items[i].size` does not. */
bool words_bind_tightly(Stretch stretch);

/* On one line, without the parentheses that macros put round their parameters. */
char *words_text(Stretch stretch);
