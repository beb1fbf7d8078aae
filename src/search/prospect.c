/* What the model says is to be gained by taking an outcome that nothing has taken yet. */
#include "search/internal.h"

#include <math.h>

/* Each estimate walks the graph, so it stands until coverage has grown by this part. */
enum { REFRESH_FRACTION = 2 };

double prospect_of(Worker *worker, uint32_t outcome) {
  const double rarity_limit = 32, bits_per_rarity = 0.125;
  const Search *search = worker->search;
  Prospects *prospects = &worker->prospects;
  if (!search->options.model || search->covered[outcome])
    return 0;
  const ModelOutcome *modelled = &model_outcomes(search->options.model)[outcome];
  if (!modelled->is_dependent || isinf(modelled->log2_probability))
    return 0;
  size_t covered = search->covered_count;
  if (!prospects->reachable)
    prospects->reachable = reachable_new(search->options.model);
  if (covered >= prospects->covered + prospects->covered / REFRESH_FRACTION) {
    prospects->covered = covered + 1;
    prospects->behind.count = 0;
    vec_resize(&prospects->behind, search->outcome_count);
  }
  uint32_t *behind = &prospects->behind.items[outcome];
  if (!*behind)
    *behind = reachable_uncovered(prospects->reachable, search->covered, outcome) ?: 1;
  return log2(1.0 + *behind) + bits_per_rarity * MIN(modelled->rarity, rarity_limit);
}

double prospect_beside(Worker *worker, const Findings *findings) {
  enum { LOOK_LIMIT = 64 };
  const Sites *sites = worker->search->sites;
  double best = 0;
  size_t looks = 0;
  vec_each (finding, findings) {
    if (finding->point >= worker->search->outcome_count)
      continue;
    const Site *site = &sites->sites.items[sites->site_of_outcome.items[finding->point]];
    for (uint32_t side = 0; side < site->outcome_count && looks < LOOK_LIMIT; side++, looks++)
      best = fmax(best, prospect_of(worker, site->first_outcome + side));
  }
  return best;
}

void prospect_free(Prospects *prospects) {
  if (prospects->reachable)
    reachable_free(prospects->reachable);
  vec_free(&prospects->behind);
}
