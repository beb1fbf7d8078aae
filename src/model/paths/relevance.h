/* Which facts can still bear on a branch or a result. Dropping the others lets paths that differ
 * only in their past share what lies ahead of them. */
#pragma once

#include "model/selectivity/terms.h"

typedef Vec(uint64_t) Bits;

typedef struct {
  Terms *terms;
  size_t step_count;
  Bits *wanted; /* by rank: the variables that the step, or one that it leads to, asks about */
  Indices variables;
  Vec(struct Mention) mentions;
} Relevance;

Relevance relevance_of_function(Terms *terms, uint32_t function);
void relevance_free(Relevance *relevance);

bool relevance_wants(const Relevance *relevance, const Step *step, NodeId variable);

/* Keeps those of `facts` that may matter from `step` on, in their order. */
void relevance_keep_for_step(Relevance *relevance, const Step *step, Indices *facts);

/* Keeps those of `facts` that a chain of shared variables ties to `term`. */
void relevance_keep_for_term(Relevance *relevance, NodeId term, Indices *facts);
