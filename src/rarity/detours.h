/* Edits that may take a detour out of an input.
 *
 * No single byte of {"":null,"":null} can go, yet {"":0} takes the branches that matter at a third
 * of the price. A detour is usually a whole item of a list, which reaches from one separator to the
 * next, or a long way of writing a short thing. Where an input needs its length, it is cheaper with
 * one byte repeated in the place of a detour. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

/* Up to this size, an input is taken not to need its length. */
enum { DETOURS_SHORT_INPUT = 64 };

/* The `length` bytes at `start` give way to `count` times `filler`. */
typedef struct {
  size_t start, length, count;
  uint8_t filler;
} Edit;

typedef Vec(Edit) Edits;

/* Adds the edits to try at a position: about one, or if `is_thorough`, about forty. */
void detours_add(Edits *edits, const Bytes *input, size_t position, bool is_thorough);

/* Replaces `result` with the edited input. */
void detours_apply(Edit edit, const Bytes *input, Bytes *result);
