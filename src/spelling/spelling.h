/* Gives a stretch of preprocessed code as its author would write it: `isdigit(c)` and `EOF`, not
 * their expansions. A stretch inside a macro is given as the macro's definition has it, with the
 * arguments put in. Where the source is missing or has changed, it is given as expanded. */
#pragma once

#include "spelling/reader.h"
#include "spelling/words.h"

typedef struct Speller Speller;

/* What becomes of a stretch that is just one use of a function-like macro of the user's. */
typedef enum { MACROS_KEPT, MACROS_OPENED } MacroUses;

/* The unit's text, with its line markers, must outlive the speller. */
Speller *speller_new(const Bytes *expanded, MacroUses uses, SourceReader *read, void *context);
void speller_free(Speller *speller);

/* The unit's words, but for those of system headers. */
const Words *speller_words(const Speller *speller);

/* Those of them that lie between two places in the unit's text. */
Stretch speller_between(const Speller *speller, const char *start, const char *end);

/* A line of one of the unit's files, without its end; NULL if there is none. The caller frees it.
 */
char *speller_line(Speller *speller, const char *file, uint32_t line);

/* Its names belong to the speller. */
typedef struct {
  char *text;
  bool binds_tightly;
  /* What stands for it in the code, which may be the use of a macro. Both are 0 if not known. */
  Word first, last;
  Word origin; /* a word of it that a macro's definition has; without `macro` if there is none */
} Spelling;

/* `stretch` is some of the speller's words, and at least one. The caller frees the `text`. */
Spelling speller_spell(Speller *speller, Stretch stretch);
