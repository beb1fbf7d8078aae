/* A preprocessed unit, as libclang parses it. It may come from another compiler, whose headers
 * libclang need not understand: an error counts only against the function that holds it. */
#pragma once

#include "base/error.h"

#include <clang-c/Index.h>

typedef struct {
  const char *text;
  size_t size;
  bool defines_float_types; /* _Float32 and the like, as glibc does for clang */
  CXIndex index;
  CXTranslationUnit parsed;
  Vec(CXCursor) functions; /* those with a body, outside system headers */
  Indices error_offsets;
  bool has_own_errors; /* outside system headers */
} Unit;

/* Whatever the result, call unit_free after. */
bool unit_parse(Unit *unit, const Bytes *text, const Strings *flags, Error *error);
void unit_free(Unit *unit);

/* A stretch of the unit's text, from `start` up to `end`. */
typedef struct {
  uint32_t start, end;
} Extent;

Extent unit_extent(CXCursor cursor);
bool unit_has_error(const Unit *unit, Extent extent);
bool unit_contains(const Unit *unit, Extent extent, const char *word);

/* The line that the line markers give a location. If `file` is not NULL it receives the file's
 * name, which the caller frees. */
uint32_t unit_line(CXSourceLocation location, char **file);

/* Adds the text on one line, without directives and with single spaces between tokens. */
void unit_add_text(const Unit *unit, Extent extent, Text *text);

/* Whether a #pragma stands right before `offset`, and so may apply to what starts there. */
bool unit_follows_pragma(const Unit *unit, uint32_t offset);
