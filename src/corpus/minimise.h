/* Shortens an input while it keeps some property, by delta debugging: cut a part out, and ask an
 * oracle whether the property still holds. */
#pragma once

#include "corpus/input_list.h"

#include <stdbool.h>

typedef enum { TRIAL_KEPT, TRIAL_LOST, TRIAL_NO_MORE } Trial;

typedef Trial Oracle(void *context, const Bytes *candidate);

/* Cuts ever smaller blocks. Unless the oracle calls a halt, no single byte of the result can be
 * spared. Options that are packed in the input are cut as words, and first. */
void minimise(Bytes *input, Oracle *oracle, void *context);

/* Cuts only those options. */
void minimise_options(Bytes *input, Oracle *oracle, void *context);

/* The rest is the step that `minimise` is made of, for a caller who knows the input's structure,
 * and who can run many candidates for the price of one. */

typedef struct {
  uint32_t offset, size;
  uint8_t stand_in; /* a byte that takes the part's place; 0 for none */
} Cut;

typedef Vec(Cut) Cuts;

typedef struct {
  Bytes input;
  uint32_t mark; /* an offset, which moves along as bytes before it are cut */
  bool is_kept;  /* the oracle's verdict; false until it says otherwise */
} Shortened;

typedef struct {
  Bytes *input;
  uint32_t mark;
  void *context;
  /* Sets `is_kept` of each candidate. */
  void (*judge)(void *context, Shortened *candidates, size_t count);
  /* May change the bytes before a stretch that is about to go, such as its length. May be NULL. */
  void (*prepare)(void *context, Bytes *candidate, size_t offset, size_t size);
  size_t adopted; /* after a success: which candidate of the last call of `judge` it was */
} Minimiser;

/* Adds the cuts that leave a packed input with fewer or simpler options. */
void minimise_add_option_cuts(const Bytes *input, Cuts *cuts);

/* Tries each cut alone, and makes the one that saves most; of equals, the last. Returns whether
 * any could be made. */
bool minimise_by_one(Minimiser *minimiser, const Cuts *cuts);

/* Tries each cut alone, and then as many together as the input bears. Where two overlap, the
 * earlier in `cuts` counts. */
bool minimise_by_many(Minimiser *minimiser, const Cuts *cuts);
