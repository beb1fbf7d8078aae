/* Puts preprocessed code back in the columns where it was written. The preprocessor keeps lines,
 * but drops comments, squeezes blanks and expands macros, which moves all that follows. */
#pragma once

#include "record/markers.h"
#include "record/token.h"

typedef struct {
  Token token;
  uint32_t column; /* from 0 */
} PlacedToken;

/* Where the tokens of a source file stand. */
typedef struct {
  Vec(PlacedToken) tokens;
  Indices first_of_line; /* line 1 first, and one more for the end */
} Layout;

/* It points into `source`. */
Layout columns_layout(const Bytes *source);
void columns_free(Layout *layout);

/* Adds a preprocessed line, with blanks before each token that is too far left, and a new line
 * with the same number, in the file `name`, before each that is too far right. */
void columns_add_line(Text *text, const MarkedLine *line, const char *name, const Layout *layout);
