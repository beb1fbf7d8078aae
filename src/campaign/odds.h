/* Which blockers the solver should get: those at the end of the paths that this fuzzer is least
 * likely to take.
 *
 * A sample of the fuzzer's runs gives each outcome a hit count, as in DigFuzz (Zhao and others,
 * NDSS 2019). Counts say little of a branch that few runs reach, and cannot tell one in a thousand
 * from one in 2^64. So the model's probability serves as a prior, which the counts refine. */
#pragma once

#include "model/model.h"
#include "search/exchange.h"

typedef enum {
  ODDS_AUTO, /* none, as it finds as much; but both where peers divide the ranked blockers */
  ODDS_BOTH,
  ODDS_MEASURED, /* counts alone: DigFuzz's rule */
  ODDS_STATIC,   /* the model alone */
  ODDS_NONE,
} OddsKind;

/* One of `count` equal parts of some work. */
typedef struct {
  uint32_t index, count;
} Portion;

/* The log2 of the probability of an outcome that `hits` of the `arrivals` at its site took, and to
 * which the model gives `log2_prior`. It is 0 where nothing is known. */
double odds_log2(OddsKind kind, double hits, double arrivals, double log2_prior);

typedef struct Odds Odds;

/* It presses only for the outcomes of its own portion. */
Odds *odds_new(OddsKind kind, const Model *model, Portion portion);
void odds_free(Odds *odds);

/* Counts the outcomes that inputs of the fuzzer's take. */
bool odds_observe(Odds *odds, Search *search, const InputList *sample, Error *error);

/* Presses the search for up to `count` uncovered outcomes, the hardest first, each with the seed of
 * the least likely path to it. An outcome comes again, with another seed, only after all others. */
bool odds_press(Odds *odds, Search *search, size_t count, Error *error);

/* How often it has pressed. */
size_t odds_count(const Odds *odds);
