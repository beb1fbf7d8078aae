/* The values over which a condition is counted: those that its variables really hold.
 *
 * Small counts are far more common than large ones, and so are small numerals. Their domains are
 * therefore ladders, with as many values between 16 and 256 as between 256 and 4,096. */
#pragma once

#include "model/selectivity/holdings.h"
#include "model/selectivity/terms.h"
#include "solver/counter.h"

typedef struct {
  Holdings holdings;
  unsigned cap;          /* in bits; 0 for none */
  Vec(Domain) domains;   /* of the condition that was last asked about */
  Vec(uint64_t *) lists; /* what their `values` point to */
} Domains;

/* Fills in `domains` for `variables`, which are nodes of `terms`. */
void domains_find(Domains *domains, const Terms *terms, const Indices *variables);

/* Widens them to all that the variables could hold, given that the condition has constants of up to
 * `bits` bits. Returns false if a variable is a byte, beside which any constant, such as EOF, may
 * stand. */
bool domains_widen(Domains *domains, const Terms *terms, unsigned bits);

void domains_free(Domains *domains);
