#include "coverage/measure.h"

#include "base/log2.h"

#include <math.h>

void hits_add(HitTable *table, uint32_t item, uint32_t corpus, uint32_t input) {
  size_t first_cell = (size_t)item * table->corpus_count;
  if (first_cell >= table->cells.count)
    vec_resize(&table->cells, first_cell + table->corpus_count);
  Hits *hits = &table->cells.items[first_cell + corpus];
  hits->first = hits->count++ ? MIN(hits->first, input) : input;
}

Hits hits_get(const HitTable *table, uint32_t item, uint32_t corpus) {
  size_t first_cell = (size_t)item * table->corpus_count;
  Hits all = {0};
  if (first_cell >= table->cells.count)
    return all;
  const Hits *cells = table->cells.items + first_cell;
  if (corpus != CORPUS_ALL)
    return cells[corpus];
  for (uint32_t i = 0; i < table->corpus_count; i++) {
    if (cells[i].count && (!all.count || cells[i].first < all.first))
      all.first = cells[i].first;
    all.count += cells[i].count;
  }
  return all;
}

bool hits_are_exclusive(const HitTable *table, uint32_t item, uint32_t corpus) {
  uint32_t count = hits_get(table, item, corpus).count;
  return count && count == hits_get(table, item, CORPUS_ALL).count;
}

double measure_nothing(const Measure *measure) {
  return measure->kind == MEASURE_LOG2 ? -INFINITY : 0;
}

double measure_add(const Measure *measure, double a, double b) {
  return measure->kind == MEASURE_LOG2 ? log2_sum(a, b) : a + b;
}

double measure_log2_share(const Measure *measure, double amount) {
  if (measure->total == measure_nothing(measure))
    return 0;
  double share =
      measure->kind == MEASURE_LOG2 ? amount - measure->total : log2(amount / measure->total);
  /* The total was summed in another order, so all of it may be off by a rounding error. */
  return share > -1e-12 ? 0 : share;
}

double measure_percent(const Measure *measure, double amount) {
  if (measure->kind == MEASURE_COUNT && measure->total)
    return 100 * amount / measure->total;
  return 100 * exp2(measure_log2_share(measure, amount));
}

static int compare_weights(const void *first, const void *second) {
  double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

/* Smallest first, so that not even the last bit depends on how items came to be numbered. */
static double sum(const Measure *measure, uint32_t corpus, bool exclusive) {
  Vec(double) weights = {0};
  double amount = measure_nothing(measure);
  for (uint32_t item = 0; item < measure->weights.count; item++)
    if (measure->weights.items[item] != amount &&
        (exclusive ? hits_are_exclusive(measure->hits, item, corpus)
                   : hits_get(measure->hits, item, corpus).count > 0))
      vec_push(&weights, measure->weights.items[item]);
  vec_sort(&weights, compare_weights);
  vec_each (weight, &weights)
    amount = measure_add(measure, amount, *weight);
  vec_free(&weights);
  return amount;
}

double measure_covered(const Measure *measure, uint32_t corpus) {
  return sum(measure, corpus, false);
}

double measure_exclusive(const Measure *measure, uint32_t corpus) {
  return sum(measure, corpus, true);
}

double *measure_gains(const Measure *measure, uint32_t corpus, size_t input_count, bool alone) {
  double *gains = memory_new(input_count + 1, sizeof *gains);
  for (size_t input = 0; input < input_count; input++)
    gains[input] = measure_nothing(measure);
  for (uint32_t item = 0; item < measure->weights.count; item++) {
    Hits hits = hits_get(measure->hits, item, corpus);
    if (alone ? hits.count == 1 : hits.count > 0)
      gains[hits.first] = measure_add(measure, gains[hits.first], measure->weights.items[item]);
  }
  return gains;
}
