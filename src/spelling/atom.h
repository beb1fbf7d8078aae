/* Finds one's way in a condition or a switch, by its words alone. */
#pragma once

#include "spelling/words.h"

/* The atom of a condition that `word`, one of `all`, is in, without a leading `!`. */
Stretch atom_around(Stretch all, const Word *word);

/* The first sign of a comparison that is in no brackets, or NULL. */
const Word *atom_comparison(Stretch atom);

/* Adds the `case` keywords, in order, of the switch whose condition `word` is in. */
void atom_cases(Stretch all, const Word *word, Indices *cases);
