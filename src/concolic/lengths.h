/* Fields that hold the length of a stretch of the input. When a candidate makes such a stretch
 * longer or shorter, the field must follow, or all that comes after it is misread. */
#pragma once

#include "run/trace.h"

typedef struct {
  uint32_t field, field_size; /* the field lies before the stretch */
  bool big_endian;
  uint32_t unit; /* in bytes: more than one if the field counts records */
  uint32_t start, end;
} Span;

typedef Vec(Span) Spans;

/* Finds the fields that a trace used as an amount to read, or as a distance to skip. */
void lengths_find(const Trace *trace, Spans *spans);

/* `candidate` is `input` with one part replaced: changes the field of each span around that part by
 * as much as the size has changed. */
void lengths_adjust(const Spans *spans, const Bytes *input, Bytes *candidate);

/* `answer` is `input` with new values in some fields, as a solver leaves it: a longer stretch then
 * swallows what came after it. Makes `candidate` the input with the last such stretch given its new
 * size, and those around it changed to fit. Returns where it ends, or 0 if there is none. */
size_t lengths_resize(const Spans *spans, const Bytes *input, const Bytes *answer, uint8_t filler,
                      Bytes *candidate);

/* Changes the fields for a stretch that is about to be removed from `candidate`. */
void lengths_shrink(const Spans *spans, Bytes *candidate, size_t offset, size_t size);
