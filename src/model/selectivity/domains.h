/* What the variables of a condition can hold. It shapes probabilities and never a proof, so it may
 * err in either direction. */
#pragma once

#include "model/selectivity/terms.h"
#include "solver/counter.h"

/* A zeroed one, given its model, is ready. */
typedef struct {
  const Model *model;
  unsigned cap;          /* in bits; 0 for none */
  Vec(Domain) domains;   /* of the condition that was last asked about */
  Vec(uint64_t *) lists; /* what their `values` point to */
} Domains;

/* Fills in `domains` for `variables`, which are nodes of `terms`. */
void domains_find(Domains *domains, const Terms *terms, const Indices *variables);
void domains_free(Domains *domains);
