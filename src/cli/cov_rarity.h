/* What --reference and --outcomes add to `byway cov`. Without them, none of these does anything. */
#pragma once

#include "base/json.h"
#include "cli/cov_replay.h"
#include "rarity/reference.h"

typedef struct {
  Strings references;
  double seconds;
  bool outcomes;
} CovRarityArguments;

/* The rows of an OPTION_GROUP that fills a CovRarityArguments. */
extern const Option cov_rarity_options[];

typedef struct {
  const CovRarityArguments *arguments;
  InputFiles corpus;
  size_t measure; /* its place among the Coverage's */
  Reference reference;
} CovRarity;

/* Finds the reference's inputs, and adds its measure to the replay's. Close it in any case. */
bool cov_rarity_open(CovRarity *rarity, const CovRarityArguments *arguments, Replay *replay,
                     Error *error);
void cov_rarity_close(CovRarity *rarity);

/* Prices the reference, and finds `witness_count` of its rarest. */
bool cov_rarity_measure(CovRarity *rarity, Replay *replay, size_t witness_count, Error *error);

void cov_rarity_report(const CovRarity *rarity, const Coverage *coverage, json_t *document);
