/* The names in a traced input: runs of letters and digits for which the program would have taken
 * others. Keywords that it matched byte by byte are not. */
#pragma once

#include "run/trace.h"

enum { NAME_LIMIT = 32 };

typedef struct {
  uint32_t offset, size;
} Name;

typedef struct {
  Name items[NAME_LIMIT];
  size_t count;
} Names;

/* Those that the program came to before any message of failure; the last ones, if there are many.
 */
void names_find(const Trace *trace, const Sites *sites, Names *names);

/* The offset of the byte that an event found equal to a constant, or TRACE_NOWHERE. */
uint32_t names_matched_offset(const Trace *trace, const Sites *sites, const Event *event);
