#include "cli/cov_rarity.h"

#include "model/paths/ways.h"
#include "rarity/display.h"
#include "report/parts.h"

#include <math.h>

#define FIELD(name) .field = offsetof(CovRarityArguments, name)

const Option cov_rarity_options[] = {
    {.name = "reference",
     .kind = OPTION_LIST,
     FIELD(references),
     .value = "DIR",
     .help = "also give the share of this corpus's measured bits that is covered"},
    {.name = "reference-time",
     .kind = OPTION_SECONDS,
     FIELD(seconds),
     .value = "SECONDS",
     .fallback = "60",
     .min = 0.01,
     .max = 1e7,
     .help = "price the reference for at most this long"},
    {.name = "outcomes", FIELD(outcomes), .help = "list every branch outcome, with its bits"},
    {0},
};

bool cov_rarity_open(CovRarity *rarity, const CovRarityArguments *arguments, Replay *replay,
                     Error *error) {
  Coverage *coverage = replay->coverage;
  *rarity = (CovRarity){.arguments = arguments, .measure = coverage->measures.count};
  if (!arguments->references.count)
    return true;
  vec_each (path, &arguments->references) {
    if (!inputs_find_for(replay->launch.has_options, *path, replay->launch.limits.max_size,
                         subject_notify, &rarity->corpus, error))
      return false;
  }
  vec_push(&coverage->measures,
           (Measure){"witnessed", "Witnessed", MEASURE_BITS, .hits = &coverage->point_hits});
  return rarity->corpus.count ||
         error_set(error,
                   "there are no inputs in the reference '%s'\nMake some with 'byway seeds'.",
                   arguments->references.items[0]);
}

void cov_rarity_close(CovRarity *rarity) {
  inputs_free(&rarity->corpus);
  reference_free(&rarity->reference);
}

bool cov_rarity_measure(CovRarity *rarity, Replay *replay, size_t witness_count, Error *error) {
  if (!rarity->corpus.count)
    return true;
  RarityOptions options = {
      .program = replay->program, .launch = &replay->launch, .seconds = rarity->arguments->seconds};
  if (!reference_price(&rarity->reference, options, &rarity->corpus, witness_count, error))
    return false;
  if (rarity->reference.was_hurried)
    subject_notify(
        "time ran short, so the reference's bits are rough; --reference-time gives more");
  Measure *measure = &replay->coverage->measures.items[rarity->measure];
  vec_resize(&measure->weights, replay->coverage->points.first_function);
  for (uint32_t outcome = 0; outcome < measure->weights.count; outcome++) {
    double weight = rarity->reference.prices[outcome].weight;
    if (coverage_counts_outcome(replay->coverage, outcome) && !isnan(weight))
      measure->total += measure->weights.items[outcome] = weight;
  }
  return true;
}

static json_t *describe_outcome(const CovRarity *rarity, const Coverage *coverage, const Ways *ways,
                                uint32_t outcome) {
  Hits hits = hits_get(&coverage->point_hits, outcome, CORPUS_ALL);
  Price price = rarity->corpus.count ? rarity->reference.prices[outcome] : (Price){NAN, NAN};
  json_t *object = report_side(coverage, outcome);
  report_set(object, "covered", json_boolean(hits.count));
  report_set(object, "dependent", json_boolean(coverage->outcomes[outcome].is_dependent));
  report_set(object, "model_bits", report_number(ways_bits(ways, outcome)));
  report_set(object, "bits", report_number(price.bits));
  report_set(object, "weight", report_number(price.weight));
  report_set(object, "input", hits.count ? report_input(coverage, hits.first) : json_null());
  return object;
}

static json_t *describe_outcomes(const CovRarity *rarity, const Coverage *coverage) {
  Ways *ways = ways_new(coverage->options.model);
  json_t *list = json_array();
  for (uint32_t outcome = 0; outcome < coverage->points.first_function; outcome++)
    if (coverage_counts_outcome(coverage, outcome))
      json_array_append_new(list, describe_outcome(rarity, coverage, ways, outcome));
  ways_free(ways);
  return list;
}

static json_t *describe_witnesses(const CovRarity *rarity, const Coverage *coverage) {
  json_t *list = json_array();
  vec_each (witness, &rarity->reference.rarest)
    json_array_append_new(list, json_pack("{so sf sf sb so}", "outcome",
                                          report_side(coverage, witness->outcome), "bits",
                                          witness->price.bits, "weight", witness->price.weight,
                                          "covered", coverage_hits(coverage, witness->outcome) > 0,
                                          "witness", display_witness_json(witness)));
  return list;
}

void cov_rarity_report(const CovRarity *rarity, const Coverage *coverage, json_t *document) {
  if (rarity->corpus.count)
    report_set(document, "witnesses", describe_witnesses(rarity, coverage));
  if (rarity->arguments->outcomes)
    report_set(document, "outcomes", describe_outcomes(rarity, coverage));
}
