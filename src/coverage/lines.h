/* The lines of source that count towards line coverage.
 *
 * As for llvm-cov, those are all lines of a function's body but blanks, comments and what #if left
 * out. A line without code of its own, such as a brace, a label or a declaration, goes with the
 * code beside it. */
#pragma once

#include "instrument/points.h"
#include "program/program.h"

typedef struct {
  uint32_t point; /* the line is covered if this is reached; POINTS_NONE if it does not count */
  uint32_t function;
} SourceLine;

typedef struct {
  const char *name;
  const char *path;      /* from the root; NULL if not recorded */
  const Bytes *text;     /* likewise */
  Vec(SourceLine) lines; /* by number, so the first is unused; ends after the last that counts */
} Listing;

typedef Vec(Listing) Sources;

/* One for each of the points' files. */
Sources lines_find(Program *program, const Points *points);
void lines_free(Sources *sources);

/* Gives the line a point. */
void lines_set(Listing *source, uint32_t number, SourceLine line);
uint32_t lines_point(const Listing *source, uint32_t number);
