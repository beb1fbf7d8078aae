/* Matches written code with what the preprocessor made of it, without knowing any macro: each word
 * either stands for itself, or is a name that, with any arguments, stands for a balanced stretch.
 */
#pragma once

#include "spelling/words.h"

/* A use of a macro, or a plain word. */
typedef struct {
  Stretch written, expanded;
  bool is_macro;
} Match;

typedef Vec(Match) Matches;

/* Replaces `matches` with ones that cover both, in order. False if there are none. */
bool align(Stretch written, Stretch expanded, Matches *matches);
