/* What the model says is to be gained by taking an outcome that nothing has taken yet. */
#include "search/internal.h"

#include <math.h>

/* Each estimate walks the graph, so it stands until coverage has grown by this part. */
enum { REFRESH_FRACTION = 16 };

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
  if (!prospects->scout)
    prospects->scout = scout_new(search->options.model);
  if (covered >= prospects->covered + prospects->covered / REFRESH_FRACTION) {
    prospects->covered = covered + 1;
    prospects->behind.count = 0;
    vec_resize(&prospects->behind, search->outcome_count);
  }
  uint32_t *behind = &prospects->behind.items[outcome];
  if (!*behind)
    *behind = scout_behind(prospects->scout, search->covered, outcome) ?: 1;
  return log2(1.0 + *behind) + bits_per_rarity * MIN(modelled->rarity, rarity_limit);
}

void prospect_assess(Worker *worker, Entry *entry) {
  enum { LOOK_LIMIT = 64 };
  const Sites *sites = worker->search->sites;
  size_t looks = 0;
  if (!worker->search->options.model)
    return;
  vec_each (finding, &entry->news) {
    if (finding->point >= worker->search->outcome_count)
      continue;
    const Site *site = &sites->sites.items[sites->site_of_outcome.items[finding->point]];
    for (uint32_t side = 0; side < site->outcome_count && looks < LOOK_LIMIT; side++, looks++) {
      double prospect = prospect_of(worker, site->first_outcome + side);
      if (prospect > entry->prospect) {
        entry->prospect = (float)prospect;
        entry->frontier = site->first_outcome + side;
      }
    }
  }
}

void prospect_free(Prospects *prospects) {
  if (prospects->scout)
    scout_free(prospects->scout);
  vec_free(&prospects->behind);
}
