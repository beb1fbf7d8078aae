/* A measure of coverage: items with weights, and which inputs hit each.
 *
 * Totals, curves, gains and comparisons all follow from two numbers for each item and corpus: how
 * many inputs hit it, and the first that did. Neither depends on the order in which inputs ran. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

#define CORPUS_ALL UINT32_MAX

typedef struct {
  uint32_t count;
  uint32_t first; /* the lowest number of an input; nothing if `count` is 0 */
} Hits;

/* Grows as items are hit. */
typedef struct {
  uint32_t corpus_count;
  Vec(Hits) cells;
} HitTable;

/* An input must not hit an item twice. */
void hits_add(HitTable *table, uint32_t item, uint32_t corpus, uint32_t input);
Hits hits_get(const HitTable *table, uint32_t item, uint32_t corpus);

typedef enum {
  MEASURE_COUNT, /* weights are whole numbers */
  MEASURE_BITS,
  MEASURE_SHARES, /* each of `total` functions has a weight of 1, which its items share */
  MEASURE_LOG2,   /* weights, and all amounts, are logarithms: they pass the range of a double */
} MeasureKind;

typedef struct {
  const char *name;  /* its field in JSON */
  const char *title; /* for people */
  MeasureKind kind;
  const HitTable *hits;
  Vec(double) weights; /* by item; an item that does not count has measure_nothing */
  double total;
} Measure;

/* Amounts are sums of weights. */
double measure_nothing(const Measure *measure);
double measure_add(const Measure *measure, double a, double b);

/* Of the total. All of nothing is covered. */
double measure_percent(const Measure *measure, double amount);
double measure_log2_share(const Measure *measure, double amount);

double measure_covered(const Measure *measure, uint32_t corpus);

/* What the corpus covers and no other does. */
double measure_exclusive(const Measure *measure, uint32_t corpus);
bool hits_are_exclusive(const HitTable *table, uint32_t item, uint32_t corpus);

/* For each of `input_count` inputs, what it was the first of the corpus to cover; with `alone`,
 * what it is the only one to cover. The caller frees the array. */
double *measure_gains(const Measure *measure, uint32_t corpus, size_t input_count, bool alone);
