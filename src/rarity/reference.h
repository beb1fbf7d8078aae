/* A reference corpus, priced: what a program is known to be able to do, and how rare each thing is.
 * Pricing takes seconds, so the result is cached. That also keeps it the same from one measurement
 * to the next, even if it ran out of time. */
#pragma once

#include "rarity/rarity.h"

typedef struct {
  Price *prices; /* as rarity_price_all gives them */
  Witnesses rarest;
  bool was_hurried;
} Reference;

/* With up to `witness_count` of its rarest. Free it in any case. */
bool reference_price(Reference *reference, RarityOptions options, const InputFiles *corpus,
                     size_t witness_count, Error *error);
void reference_free(Reference *reference);
