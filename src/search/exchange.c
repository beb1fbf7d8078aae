#include "search/exchange.h"

#include "base/file.h"
#include "search/internal.h"
#include "solver/candidate.h"

const SearchOptions *search_options(const Search *search) {
  return &search->options;
}

static int compare_sizes(const void *first, const void *second) {
  const Bytes *a = first, *b = second;
  return (a->count > b->count) - (a->count < b->count);
}

bool search_offer(Search *search, InputList *inputs, Source source, Error *error) {
  Worker *worker = search->workers.items[0];
  uint64_t runs = search->runs;
  search->halt = false;
  search->run_limit = 0;
  vec_sort(inputs, compare_sizes);
  for (size_t i = 0; i < inputs->count && !search->halt; i++) {
    const Bytes *input = &inputs->items[i];
    candidate_set(&worker->candidate, input->items, input->count);
    batch_offer(worker, (Origin){.technique = TECHNIQUE_START, .source = source});
    if (!executor_count(worker->probe))
      seeds_settle(worker);
  }
  batch_flush(worker);
  seeds_settle(worker);
  search->runs = runs;
  if (search->has_failed)
    *error = search->error;
  return !search->has_failed;
}

static uint64_t key_of(const Sha1 *name) {
  return hash_bytes(name->hex, sizeof name->hex);
}

bool search_adopt(Search *search, const InputFiles *files, Error *error) {
  Map numbers = {0}; /* of the given seeds, plus one */
  for (size_t i = 0; i < search->seeds.count; i++)
    if (search->seeds.items[i].source == SOURCE_GIVEN)
      *map_at(&numbers, key_of(&search->seeds.items[i].name)) = (uint32_t)i + 1;
  Bytes input = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < files->count; i++) {
    ok = file_read(files->items[i].path, &input, error);
    Sha1 name = hash_sha1(input.items, input.count);
    uint32_t *number = map_find(&numbers, key_of(&name));
    if (!ok || !input.count || !number || !*number)
      continue;
    bool is_there = output_has_input(search->options.output, OUTPUT_SEEDS, &name);
    search->seeds.items[*number - 1].source = is_there ? SOURCE_OUTPUT : SOURCE_SEARCH;
    search->status.seeds += !is_there;
    *number = 0;
    ok = output_add_input(search->options.output, OUTPUT_SEEDS, &input, error);
  }
  vec_free(&input);
  map_free(&numbers);
  return ok;
}

size_t search_seed_count(const Search *search) {
  return search->seeds.count;
}

SeedView search_seed(const Search *search, size_t number) {
  const Seed *seed = &search->seeds.items[number];
  return (SeedView){seed->name, seed->size, &seed->points,
                    !seed->is_dropped && seed->source != SOURCE_GIVEN};
}

bool search_read_seed(const Search *search, size_t number, Bytes *input, Error *error) {
  const Seed *seed = &search->seeds.items[number];
  if (seed->path)
    return file_read(seed->path, input, error);
  char *path = output_input_path(search->options.output, OUTPUT_SEEDS, seed->name.hex);
  bool ok = file_read(path, input, error);
  free(path);
  return ok;
}

size_t search_lead_count(const Search *search) {
  return search->schedule.all.count;
}

const Bytes *search_lead(const Search *search, size_t number) {
  static const Bytes nothing;
  const Entry *entry = search->schedule.all.items[number];
  return entry ? &entry->input : &nothing;
}

InputList search_take_crashes(Search *search) {
  InputList crashes = search->withheld;
  search->withheld = (InputList){0};
  return crashes;
}

static void count_batch(Search *search, Executor *probe, double *hits) {
  Map counted = {0}; /* an outcome is reported once for each context */
  for (uint32_t i = 0; i < executor_count(probe); i++) {
    const Findings *findings =
        executor_findings(probe, executor_job(probe, i), search->outcome_count);
    map_clear(&counted);
    vec_each (finding, findings)
      hits[finding->point] += map_add(&counted, finding->point);
  }
  map_free(&counted);
}

bool search_count_hits(Search *search, const InputList *inputs, double *hits, Error *error) {
  enum { BATCH_SIZE = 64 };
  Worker *worker = search->workers.items[0];
  bool ok = true;
  search->halt = false;
  executor_channel(worker->probe)->probe.list_all = true;
  for (size_t first = 0; ok && first < inputs->count; first += BATCH_SIZE) {
    for (size_t i = first; i < MIN(first + BATCH_SIZE, inputs->count); i++)
      executor_add(worker->probe, inputs->items[i].items, inputs->items[i].count);
    ok = executor_run(worker->probe, worker_quick_limit_ms(worker), error);
    count_batch(search, worker->probe, hits);
    executor_clear(worker->probe);
  }
  executor_channel(worker->probe)->probe.list_all = false;
  return ok;
}

void search_press(Search *search, const Bytes *input, uint32_t outcome) {
  Entry entry = {.origin = {.technique = TECHNIQUE_START},
                 .rank = RANK_PROGRESS,
                 .is_trimmed = true,
                 .distance = MODEL_NONE,
                 .pressed = outcome + 1};
  vec_append(&entry.input, input->items, input->count);
  schedule_add(search->workers.items[0], memory_copy(&entry, sizeof entry));
}
