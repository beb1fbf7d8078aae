/* Edits to a candidate input. Offsets past its end are taken as its end. */
#pragma once

#include "solver/solver.h"

/* After a change, this many more bytes let a parser show what it wants next. */
enum { FILLER_SIZE = 32, FILLER_LETTER = 'a' };

void candidate_set(Bytes *candidate, const uint8_t *input, size_t size);

/* Puts `size` bytes in the place of `removed` bytes. `text` must not point into the candidate. */
void candidate_replace(Bytes *candidate, size_t offset, size_t removed, const void *text,
                       size_t size);

/* Inserts a word, with a space wherever it would run into another. Returns where it ends. */
size_t candidate_insert_apart(Bytes *candidate, size_t offset, const uint8_t *word, size_t size);

/* Inserts `count` times the same byte. */
void candidate_fill(Bytes *candidate, size_t offset, uint8_t byte, size_t count);

/* The stretch of a candidate that differs from the input that it was made from. */
typedef struct {
  uint32_t start, end;
  bool is_resized;
} Change;

/* Gives one variable a value, and returns the stretch that was written. */
Change candidate_assign(Bytes *candidate, const Node *variable, uint64_t value, uint8_t filler);

/* Makes the candidate the traced input with a solver's answer applied. It grows by `filler`. */
Change candidate_apply(Bytes *candidate, const Formula *formula, const Answer *answer,
                       uint8_t filler);

/* Whether so many bytes are the low ones of `value`, in either order. */
bool candidate_holds(const uint8_t *bytes, size_t size, uint64_t value);

/* Whether a byte can be part of a name or a number, in most text formats. */
static inline bool candidate_is_word_byte(uint8_t byte) {
  return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
         byte == '_';
}

/* How many such bytes start at `offset`. */
size_t candidate_word_size(const Bytes *candidate, size_t offset);
