#include "search/relay.h"

#include "base/clock.h"
#include "search/internal.h"

bool relay_pays(const Search *search) {
  enum { MANY_LABELS = 1000 }; /* with a site of their own */
  size_t count = 0;
  vec_each (site, &search->sites->sites)
    count += site->is_label;
  return count >= MANY_LABELS && !search->options.target_count && !search->options.pursuit;
}

static void take_counts(Search *search, const Search *first) {
  search->runs += first->runs;
  search->traces += first->traces;
  for (Technique technique = 0; technique < TECHNIQUE_COUNT; technique++) {
    search->runs_by[technique] += first->runs_by[technique];
    search->finds_by[technique] += first->finds_by[technique];
  }
  search->status.seconds += first->status.seconds;
  search->status.last_find = first->status.last_find;
  search->status.seeds = first->status.seeds;
}

/* Its file is there already, so it is confirmed as an earlier run's, and then made this one's. */
static void take_seed(Worker *worker, const Seed *seed) {
  Search *search = worker->search;
  size_t number = search->seeds.count;
  seeds_confirm(worker, &worker->candidate, SOURCE_OUTPUT);
  if (number < search->seeds.count) {
    search->seeds.items[number].source = SOURCE_SEARCH;
    search->seeds.items[number].seconds = seed->seconds;
  }
}

bool relay_take_over(Search *search, const Search *first, Error *error) {
  Worker *worker = search->workers.items[0];
  double started = clock_seconds();
  InputList inputs = {0};
  bool ok = true;
  faults_recall(search);
  vec_each (word, &first->solved.words)
    dictionary_add(&search->solved, word->bytes, word->size, word->may_be_partial);
  for (size_t i = 0; ok && i < first->seeds.count; i++) {
    const Seed *seed = &first->seeds.items[i];
    if (seed->source != SOURCE_SEARCH || seed->is_dropped ||
        !(ok = search_read_seed(first, i, &worker->candidate, error)))
      continue;
    take_seed(worker, seed);
    input_list_add(&inputs, worker->candidate.items, worker->candidate.count);
  }
  take_counts(search, first);
  ok = ok && search_offer(search, &inputs, SOURCE_GIVEN, error);
  search->status.seconds += clock_seconds() - started;
  input_list_free(&inputs);
  return ok;
}
