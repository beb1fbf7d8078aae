#include "search/feedback/frontier.h"

#include "search/tuning.h"

#include <math.h>

void frontier_free(Frontier *frontier) {
  reachable_free(frontier->reachable);
  vec_free(&frontier->covered);
  vec_free(&frontier->behind);
}

Urgency frontier_urgency(const Frontier *frontier, uint32_t outcome, uint32_t taken,
                         bool is_clean) {
  const Model *model = frontier->setting->options.model;
  if (setting_is_label(frontier->setting, outcome)) /* mutation soon finds one that is not rare */
    return !model || model_outcomes(model)[outcome].rarity >= LABEL_RARE_BITS ? URGENCY_HIGH
                                                                              : URGENCY_USUAL;
  bool is_wanted =
      !feedback_has_seen(frontier->feedback, outcome, is_clean ? SEEN_CLEAN : SEEN_ANY) ||
      reaching_is_nearer(frontier->reaching, outcome, taken);
  return is_wanted && is_clean ? URGENCY_HIGH : is_wanted || is_clean ? URGENCY_USUAL : URGENCY_LOW;
}

static uint32_t count_behind(Frontier *frontier, uint32_t outcome) {
  size_t count = seeds_covered_count(frontier->seeds);
  if (!frontier->reachable)
    frontier->reachable = reachable_new(frontier->setting->options.model);
  if (count != frontier->covered_count || !frontier->covered.count) {
    const _Atomic uint8_t *covered = seeds_covered(frontier->seeds);
    frontier->covered_count = count;
    vec_resize(&frontier->covered, frontier->setting->outcome_count);
    for (size_t i = 0; i < frontier->covered.count; i++)
      frontier->covered.items[i] = covered[i];
  }
  return reachable_uncovered(frontier->reachable, frontier->covered.items, outcome) ?: 1;
}

double frontier_score(Frontier *frontier, uint32_t outcome) {
  const Model *model = frontier->setting->options.model;
  if (!model || frontier_is_covered(frontier, outcome))
    return 0;
  const ModelOutcome *modelled = &model_outcomes(model)[outcome];
  if (!modelled->is_dependent || isinf(modelled->log2_probability))
    return 0;
  size_t covered = seeds_covered_count(frontier->seeds);
  if (covered >= frontier->refreshed_at + frontier->refreshed_at / FRONTIER_REFRESH_PART) {
    frontier->refreshed_at = covered + 1;
    frontier->behind.count = 0;
    vec_resize(&frontier->behind, frontier->setting->outcome_count);
  }
  uint32_t *behind = &frontier->behind.items[outcome];
  if (!*behind)
    *behind = count_behind(frontier, outcome);
  return log2(1.0 + *behind) +
         FRONTIER_RARITY_WEIGHT * MIN(modelled->rarity, FRONTIER_RARITY_LIMIT);
}

double frontier_score_beside(Frontier *frontier, const Findings *findings) {
  const Sites *sites = frontier->setting->sites;
  double best = 0;
  size_t looks = 0;
  vec_each (finding, findings) {
    if (finding->point >= frontier->setting->outcome_count)
      continue;
    const Site *site = &sites->sites.items[sites->site_of_outcome.items[finding->point]];
    for (uint32_t side = 0; side < site->outcome_count && looks < FRONTIER_LOOK_LIMIT;
         side++, looks++)
      best = fmax(best, frontier_score(frontier, site->first_outcome + side));
  }
  return best;
}

void frontier_list_beside(const Frontier *frontier, const Findings *findings, Indices *beside) {
  const Sites *sites = frontier->setting->sites;
  Map listed = {0};
  vec_each (finding, findings) {
    if (finding->point >= frontier->setting->outcome_count ||
        !map_add(&listed, sites->site_of_outcome.items[finding->point]))
      continue;
    const Site *site = &sites->sites.items[sites->site_of_outcome.items[finding->point]];
    for (uint32_t side = 0; side < site->outcome_count && beside->count < FRONTIER_LOOK_LIMIT;
         side++)
      if (!site->is_label && !frontier_is_covered(frontier, site->first_outcome + side))
        vec_push(beside, site->first_outcome + side);
  }
  map_free(&listed);
}

uint32_t frontier_count_uncovered(const Frontier *frontier, const Indices *outcomes) {
  uint32_t count = 0;
  vec_each (outcome, outcomes)
    count += !frontier_is_covered(frontier, *outcome);
  return count;
}
