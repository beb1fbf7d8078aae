/* Preprocessed text, line by line, with the place in the source that each line came from. */
#pragma once

#include "base/text.h"

typedef struct {
  const char *start; /* of this line; it ends before its newline */
  size_t length;
  bool is_marker;  /* such as: # 12 "util.h" 1 3 */
  char *file;      /* that this line came from, or that this marker names */
  uint32_t number; /* of this line there, or of the line after this marker */
  bool is_system;  /* the file is a system header */
  const char *next, *end;
} MarkedLine;

/* Usage: for (MarkedLine line = markers_begin(text); markers_next(&line);). The loop must run to
 * its end, which releases `file`. */
MarkedLine markers_begin(const Bytes *text);
bool markers_next(MarkedLine *line);

/* Adds a marker, and its newline. */
void markers_add(Text *text, uint32_t number, const char *file, bool is_system);
