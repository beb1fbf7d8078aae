/* Counting takes nine tenths of the time that a model takes to make, so its results are cached. */
#include "base/hash.h"
#include "model/structure.h"
#include "program/cache.h"
#include "program/memo.h"

static uint64_t key_of(const Model *model, const ModelOptions *options) {
  uint64_t key = hash_mix(hash_add_text(model->entry, "selectivity"), options->domain_bits);
  key = hash_mix(hash_mix(key, options->is_rough), options->fixed_arguments);
  return options->sources && options->sources->count ? hash_add_texts(key, options->sources) : key;
}

static size_t size_of_outcomes(const Model *model) {
  return model->sites->site_of_outcome.count * sizeof *model->outcomes;
}

static void put_counts(const Model *model, Bytes *entry) {
  memo_put(entry, model->outcomes, size_of_outcomes(model));
  vec_each (comparison, &model->comparisons)
    memo_put(entry, comparison, sizeof *comparison);
}

static void take_counts(Model *model, const Bytes *entry) {
  const uint8_t *at = entry->items;
  memo_take(&at, model->outcomes, size_of_outcomes(model));
  while (at < entry->items + entry->count) {
    Comparison comparison;
    memo_take(&at, &comparison, sizeof comparison);
    selectivity_add_comparison(model, comparison);
  }
}

void recall_or_weigh(Model *model, const ModelOptions *options) {
  const Program *program = size_of_outcomes(model) ? options->program : NULL;
  uint64_t key = key_of(model, options);
  Bytes entry = {0};
  if (program && memo_find(program, key, &entry)) {
    take_counts(model, &entry);
  } else {
    selectivity_weigh(model, options);
    entry.count = 0;
    put_counts(model, &entry);
    if (program)
      memo_store(program, key, &entry);
  }
  vec_free(&entry);
}
