/* Turns addresses in an executable into functions and lines.
 *
 * One llvm-symbolizer answers for all of them, and each answer is remembered. A sanitizer that
 * starts its own for each report takes many times as long as the run itself. */
#pragma once

#include "base/text.h"

typedef struct {
  char *function;
  char *file; /* as in a Site; NULL for code without lines, such as a sanitizer's own */
  uint32_t line, column;
} Frame;

typedef Vec(Frame) Frames;

void frames_add(Frames *frames, const Frame *frame);
void frames_free(Frames *frames);

typedef struct Symbolizer Symbolizer;

/* `executable` was linked at a fixed address. */
Symbolizer *symbolizer_new(const char *executable);
void symbolizer_free(Symbolizer *symbolizer);

/* The functions at an address, the innermost inlined one first; none if the symbolizer fails. The
 * result holds until the next call. */
const Frames *symbolizer_find(Symbolizer *symbolizer, uint32_t address);
