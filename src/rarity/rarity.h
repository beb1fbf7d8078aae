/* Measured rarity: a witness for each outcome that a corpus takes, and its price in bits.
 *
 * A witness is an input that takes the outcome in a fresh process, and from which no byte can be
 * removed. Its bits estimate -log2 of the chance that a random input takes the outcome: the sum,
 * over its bytes, of -log2 of the share of values that keep the outcome. All this comes from runs
 * of the program, and needs no static model. docs/rarity.md has the method.
 *
 * Cases of a switch that share their code count as one outcome, the first of them. A Rarity belongs
 * to one thread. */
#pragma once

#include "run/inputs.h"
#include "run/launch.h"

typedef struct {
  double bits;
  /* The bits without those of repeats, which cost a fuzzer little. Rankings and sums use this. */
  double weight;
} Price;

typedef struct {
  uint32_t outcome;
  Bytes input;
  Price price;
  Vec(double) byte_bits; /* what each byte costs: 0 if it is free, 8 if it is fixed */
} Witness;

typedef Vec(Witness) Witnesses;

void witnesses_free(Witnesses *witnesses);

/* What is pointed to must outlive the Rarity. */
typedef struct {
  Program *program;
  const Launch *launch;
  /* For all the work once the corpus has run. Short of that limit, results are repeatable. */
  double seconds;
  double corpus_seconds; /* after which the rest of the corpus is left out; 0 for no limit */
} RarityOptions;

typedef struct Rarity Rarity;

/* Runs each of the files in a fresh process. One that is gone, or that hangs, is left out. */
Rarity *rarity_new(RarityOptions options, const InputFiles *corpus, Error *error);
void rarity_free(Rarity *rarity);

/* How many outcomes the corpus takes. */
size_t rarity_outcome_count(const Rarity *rarity);

/* Fills in a price for each outcome of the program; both parts are NAN if it has no witness. */
bool rarity_price_all(Rarity *rarity, Price *prices, Error *error);

/* Adds up to `count` witnesses, the greatest weight first, holding back near copies. It works only
 * on outcomes that could be among those, and so takes much less time than pricing all. */
bool rarity_rarest(Rarity *rarity, size_t count, Witnesses *witnesses, Error *error);

/* Whether time ran out, so that some witnesses are longer, or some prices rougher, than usual. */
bool rarity_was_hurried(const Rarity *rarity);
