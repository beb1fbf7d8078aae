#include "corpus/cover.h"

static void count_in(uint32_t *holders, const CoverSet *set, int step) {
  vec_each (element, set->elements)
    holders[*element] += (uint32_t)step;
}

static size_t count_unheld(const uint32_t *holders, const CoverSet *set) {
  size_t count = 0;
  vec_each (element, set->elements)
    count += !holders[*element];
  return count;
}

/* Worth only falls, so a set whose fresh worth still tops the others' stale ones is the best. */
static size_t find_best(const CoverSet *sets, size_t count, const uint32_t *holders,
                        double *worth) {
  size_t best = count;
  double highest = 0;
  for (size_t i = 0; i < count; i++) {
    if (worth[i] > highest)
      worth[i] = (double)count_unheld(holders, &sets[i]) / sets[i].cost;
    if (worth[i] > highest) {
      highest = worth[i];
      best = i;
    }
  }
  return best;
}

void cover_choose(CoverSet *sets, size_t count, size_t element_count) {
  uint32_t *holders = memory_new(element_count, sizeof *holders);
  double *worth = memory_new(count, sizeof *worth);
  for (size_t i = 0; i < count; i++) {
    if (sets[i].is_chosen)
      count_in(holders, &sets[i], 1);
    else
      worth[i] = (double)sets[i].elements->count / sets[i].cost;
  }
  Vec(CoverSet *) chosen = {0};
  for (size_t best; (best = find_best(sets, count, holders, worth)) < count;) {
    count_in(holders, &sets[best], 1);
    vec_push(&chosen, &sets[best]);
  }
  while (chosen.count) {
    CoverSet *set = vec_pop(&chosen);
    count_in(holders, set, -1);
    set->is_chosen = count_unheld(holders, set) > 0;
    count_in(holders, set, set->is_chosen);
  }
  vec_free(&chosen);
  free(worth);
  free(holders);
}
