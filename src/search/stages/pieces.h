/* The ways in which the stage `carve` tries to take a piece out of a sample. */
#pragma once

#include "concolic/lengths.h"
#include "concolic/places.h"
#include "corpus/minimise.h"

/* What is left of an input after two cuts, in its order. Either may have no size. */
typedef struct {
  Cut cuts[2];
} Piece;

typedef Vec(Piece) Pieces;

/* These three divide some units of the input into a few groups, and add the input with only one
 * group, and without one. What lies around the units stays, such as a header. */

/* The lines of a text. */
void pieces_add_lines(const Bytes *input, Pieces *pieces);
/* The turns of the parser's loop that consumes most: chunks, records or statements. */
void pieces_add_turns(const ParsePlaces *places, Pieces *pieces);
/* Equal blocks, for when nothing is known. */
void pieces_add_blocks(size_t size, Pieces *pieces);

/* Ever shorter beginnings of the input, and of the longest stretches that a field measures. */
void pieces_add_beginnings(size_t size, const Spans *spans, Pieces *pieces);

/* Makes `candidate` that piece of the input, with its length fields to match. */
void piece_take(Piece piece, const Bytes *input, const Spans *spans, Bytes *candidate);
