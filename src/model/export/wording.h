/* Sites, sides and probabilities in words. Each result is one line of UTF-8 with no control
 * characters, and belongs to the caller. */
#pragma once

#include "model/model.h"

typedef struct Wording Wording;

Wording *wording_new(const Model *model, Program *program);
void wording_free(Wording *wording);

/* A line of source that a condition or a case comes from. */
typedef struct {
  const char *file; /* NULL for none; it belongs to the Wording */
  uint32_t line;
  char *source; /* NULL if it cannot be read */
} Citation;

/* The atom that a site tests. */
typedef struct {
  char *text; /* "" if unknown */
  /* Where it is written, or the macro that holds it is used: bytes from 1, and `end` just after it,
   * or 0 if it goes on in the next line. `column` is 0 if that is unknown. */
  uint32_t line, column, end;
  const char *macro; /* whose definition has it, or NULL; it belongs to the Wording */
  Citation definition;
} Condition;

Condition wording_locate(Wording *wording, uint32_t site);
void condition_free(Condition *condition);

/* Its text alone. Inside a macro, that is the definition's, with the arguments put in. */
char *wording_condition(Wording *wording, uint32_t site);

/* "true", "false", "default" or "case 'a', 'b'". */
char *wording_side(const Model *model, uint32_t outcome);

/* Likewise, with cases as the source names them, and "0" or "null" after a `!`. If the case's code
 * comes from another file, as that of a generated scanner's rule does, `rule` gets its place. */
char *wording_side_as_written(Wording *wording, uint32_t outcome, Citation *rule);

/* "99.6%", "1 in 256" or "1 in 1.4e17". */
char *wording_odds(double log2_probability);
