/* Cuts the atom of a condition out of source text, given a place somewhere inside it. */
#pragma once

#include "base/text.h"
#include "record/token.h"

typedef struct {
  const Bytes *source;
  Vec(Token) tokens;
  Indices line_starts;
} Excerpts;

Excerpts excerpts_of(const Bytes *source);
void excerpts_free(Excerpts *excerpts);

/* Adds the atom on one line, without a leading `!`, and tells whether it shows a comparison. */
bool excerpts_add_atom(const Excerpts *excerpts, uint32_t line, uint32_t column, Text *text);
