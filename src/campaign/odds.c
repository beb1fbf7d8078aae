#include "campaign/odds.h"

#include "base/map.h"

#include <math.h>

struct Odds {
  OddsKind kind;
  const Sites *sites;
  const ModelOutcome *outcomes;
  Portion portion;
  double *hits, *log2; /* these and `presses` by outcome */
  uint32_t *presses;
  Map pressed; /* pairs of a seed and an outcome */
};

/* A path that some seed follows up to its last branch. */
typedef struct {
  double log2_probability; /* 0 if there is none */
  uint32_t outcome, seed, presses;
} MissedPath;

double odds_log2(OddsKind kind, double hits, double arrivals, double log2_prior) {
  const double prior_weight = 8;    /* the model counts as so many runs */
  const double least_arrivals = 30; /* for the rule of three: no hit in n runs means below 3/n */
  if (kind == ODDS_MEASURED)
    return hits ? log2(hits / arrivals) : arrivals > least_arrivals ? log2(3 / arrivals) : 0;
  if (kind == ODDS_STATIC)
    return log2_prior;
  if (!hits) /* in logarithms, as the prior may be below the least double */
    return log2_prior + log2(prior_weight / (arrivals + prior_weight));
  return log2((hits + prior_weight * exp2(log2_prior)) / (arrivals + prior_weight));
}

Odds *odds_new(OddsKind kind, const Model *model, Portion portion) {
  if (kind == ODDS_AUTO)
    kind = portion.count > 1 ? ODDS_BOTH : ODDS_NONE;
  Odds *odds = memory_new(1, sizeof *odds);
  size_t count = model_sites(model)->site_of_outcome.count;
  *odds = (Odds){.kind = kind,
                 .sites = model_sites(model),
                 .outcomes = model_outcomes(model),
                 .portion = portion,
                 .hits = memory_new(count, sizeof *odds->hits),
                 .log2 = memory_new(count, sizeof *odds->log2),
                 .presses = memory_new(count, sizeof *odds->presses)};
  return odds;
}

void odds_free(Odds *odds) {
  if (!odds)
    return;
  free(odds->hits);
  free(odds->log2);
  free(odds->presses);
  map_free(&odds->pressed);
  free(odds);
}

size_t odds_count(const Odds *odds) {
  return odds->pressed.count;
}

bool odds_observe(Odds *odds, Search *search, const InputList *sample, Error *error) {
  return odds->kind >= ODDS_STATIC || search_count_hits(search, sample, odds->hits, error);
}

static void estimate(Odds *odds) {
  vec_each (site, &odds->sites->sites) {
    uint32_t end = site->first_outcome + site->outcome_count;
    double arrivals = 0;
    for (uint32_t outcome = site->first_outcome; outcome < end; outcome++)
      arrivals += odds->hits[outcome];
    for (uint32_t outcome = site->first_outcome; outcome < end; outcome++)
      odds->log2[outcome] = odds_log2(odds->kind, odds->hits[outcome], arrivals,
                                      odds->outcomes[outcome].log2_probability);
  }
}

static bool is_blocked(const Odds *odds, const uint8_t *covered, uint32_t outcome) {
  const ModelOutcome *known = &odds->outcomes[outcome];
  return !covered[outcome] && known->is_dependent && !known->tests_allocation &&
         isfinite(known->log2_probability) && odds->log2[outcome] < 0 &&
         hash_mix(outcome, 0) % odds->portion.count == odds->portion.index;
}

/* A seed's outcomes come without their order, so all of them count as the way to its blockers. */
static void note_missed_paths(const Odds *odds, const Search *search, uint32_t seed,
                              MissedPath *hardest) {
  const Indices *points = search_seed(search, seed).points,
                *site_of = &odds->sites->site_of_outcome;
  size_t count = 0;
  double way = 0;
  for (; count < points->count && points->items[count] < site_of->count; count++)
    way += isfinite(odds->log2[points->items[count]]) ? odds->log2[points->items[count]] : 0;
  for (size_t i = 0; i < count; i++) {
    const Site *site = &odds->sites->sites.items[site_of->items[points->items[i]]];
    for (uint32_t side = 0; side < site->outcome_count; side++) {
      uint32_t outcome = site->first_outcome + side;
      double path = way + odds->log2[outcome];
      if (is_blocked(odds, search_covered(search), outcome) &&
          path < hardest[outcome].log2_probability &&
          !map_find(&odds->pressed, (uint64_t)seed << 32 | outcome))
        hardest[outcome] = (MissedPath){path, outcome, seed, odds->presses[outcome]};
    }
  }
}

static int compare_paths(const void *first, const void *second) {
  const MissedPath *a = first, *b = second;
  if ((a->log2_probability < 0) != (b->log2_probability < 0))
    return a->log2_probability < 0 ? -1 : 1;
  if (a->presses != b->presses)
    return a->presses < b->presses ? -1 : 1;
  return (a->log2_probability > b->log2_probability) - (a->log2_probability < b->log2_probability);
}

bool odds_press(Odds *odds, Search *search, size_t count, Error *error) {
  if (odds->kind == ODDS_NONE)
    return true;
  Vec(MissedPath) paths = {0};
  vec_resize(&paths, odds->sites->site_of_outcome.count);
  estimate(odds);
  for (uint32_t seed = 0; seed < search_seed_count(search); seed++)
    if (search_seed(search, seed).is_written)
      note_missed_paths(odds, search, seed, paths.items);
  vec_sort(&paths, compare_paths);

  Bytes input = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < MIN(count, paths.count) && paths.items[i].log2_probability < 0;
       i++) {
    MissedPath path = paths.items[i];
    odds->presses[path.outcome]++;
    map_add(&odds->pressed, (uint64_t)path.seed << 32 | path.outcome);
    if ((ok = search_read_seed(search, path.seed, &input, error)))
      search_press(search, &input, path.outcome);
  }
  vec_free(&input);
  vec_free(&paths);
  return ok;
}
