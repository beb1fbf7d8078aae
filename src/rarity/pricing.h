/* Prices an input for outcomes that it takes, by changing one byte at a time and running it. */
#pragma once

#include "rarity/rarity.h"
#include "rarity/runner.h"

typedef struct {
  const Bytes *input;
  const Indices *outcomes; /* they share the runs */
  RunMode mode;
  /* About the most runs to make. With 255 for each byte, the shares are exact. With fewer they come
   * from a sample of the values, and with few, from a sample of the bytes. */
  size_t run_limit;
} PriceRequest;

/* The runs for one byte with a sample of its values, on average. */
enum { PRICING_RUNS_PER_BYTE = 8 };

/* Fills in a price for each outcome. Returns what each byte costs for the outcome that weighs most;
 * the caller frees that. `fields` are the positions of stored checksums, which only matter to a
 * fresh process. */
double *pricing_measure(Runner *runner, PriceRequest request, const Indices *fields, Price *prices);

/* The price of an input whose bytes cost `byte_bits`; with NULL, 8 each, which none can exceed. */
Price pricing_sum(const Bytes *input, const double *byte_bits);
