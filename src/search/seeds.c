/* Turns entries into seeds. The probe runs many inputs in one process, where one can leave state
 * for the next, so only what a fresh process confirms counts as covered. */
#include "corpus/cover.h"
#include "search/checksums.h"
#include "search/labels.h"
#include "search/targets.h"

#include <unistd.h>

enum { DOUBT_LIMIT = 3 };

static int compare_points(const void *first, const void *second) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static void sort_and_drop_repeats(Indices *points) {
  vec_sort(points, compare_points);
  size_t count = 0;
  vec_each (point, points)
    if (!count || *point != points->items[count - 1])
      points->items[count++] = *point;
  points->count = count;
}

static Indices distinct_points(const Findings *findings) {
  Indices points = {0};
  vec_each (finding, findings)
    vec_push(&points, finding->point);
  sort_and_drop_repeats(&points);
  return points;
}

static void note_targets(Search *search, const Seed *seed, const Indices *targets) {
  vec_each (target, targets) {
    if (search->target_seeds.items[*target])
      continue;
    search->target_seeds.items[*target] = (uint32_t)(seed - search->seeds.items) + 1;
    search->status.targets_reached++;
  }
}

/* Returns whether any of the seed's points was not covered before. */
static bool cover_points(Search *search, const Seed *seed) {
  bool is_new = false;
  vec_each (point, &seed->points) {
    if (search->covered[*point])
      continue;
    is_new = search->covered[*point] = true;
    search->covered_count++;
    search->status.outcomes_covered += labels_is_branch(search, *point);
    search->status.outcomes_given +=
        labels_is_branch(search, *point) && seed->source == SOURCE_GIVEN;
  }
  search->distinct_seeds += is_new;
  return is_new;
}

/* One input comes twice if the program does not always take it the same way. It stays one seed, as
 * it is one file. Returns false if there is none of that name. */
static bool merge(Search *search, const Seed *seed, const Indices *targets) {
  vec_each (twin, &search->seeds) {
    if (twin->is_dropped || strcmp(twin->name.hex, seed->name.hex) != 0)
      continue;
    vec_append(&twin->points, seed->points.items, seed->points.count);
    sort_and_drop_repeats(&twin->points);
    note_targets(search, twin, targets);
    return true;
  }
  return false;
}

/* Under the lock. Returns whether the seed was taken. */
static bool keep(Search *search, Seed *seed, const Indices *targets) {
  if ((!cover_points(search, seed) && !targets->count && seed->source != SOURCE_OUTPUT) ||
      merge(search, seed, targets))
    return false;
  /* An earlier run's seed that was not confirmed on resuming is still not this run's to remove. */
  if (seed->source == SOURCE_SEARCH &&
      output_has_input(search->options.output, OUTPUT_SEEDS, &seed->name))
    seed->source = SOURCE_OUTPUT;
  vec_push(&search->seeds, *seed);
  note_targets(search, &vec_last(&search->seeds), targets);
  search->status.seeds += seed->source == SOURCE_SEARCH;
  search->status.last_find = seed->seconds;
  search->work_to_last_find = search->work;
  return true;
}

void seeds_confirm(Worker *worker, const Bytes *input, Source source) {
  const double fork_cost = 1e-3;
  Search *search = worker->search;
  Error error;
  const Job *job = executor_run_one(worker->fresh, input->items, input->count, 0, &error);
  worker->counted_work += fork_cost;
  if (!job) {
    search_fail(search, &error);
    return;
  }
  if (job_faulted(job))
    faults_note(worker, job, input->items, true);
  if (job->ending != ENDING_EXITED || (!input->count && source == SOURCE_SEARCH))
    return; /* AFL++ refuses an empty seed */
  Seed seed = {.name = hash_sha1(input->items, input->count),
               .size = (uint32_t)input->count,
               .points =
                   distinct_points(executor_findings(worker->fresh, job, search->point_count)),
               .source = source,
               .is_valid = job_is_valid(job)};
  Indices targets = targets_reached_by(search, input, &seed.points);
  pthread_mutex_lock(&search->lock);
  seed.seconds = search_seconds(search);
  bool is_kept = keep(search, &seed, &targets);
  pthread_mutex_unlock(&search->lock);
  vec_free(&targets);
  if (!is_kept)
    vec_free(&seed.points);
  else if (seed.source == SOURCE_SEARCH &&
           !output_add_input(search->options.output, OUTPUT_SEEDS, input, &error))
    search_fail(search, &error);
}

static bool is_unconfirmed(const Search *search, const Finding *finding) {
  return finding->map == SEEN_ANY && !search->covered[finding->point];
}

static bool has_unconfirmed(const Search *search, const Entry *entry) {
  vec_each (finding, &entry->news)
    if (is_unconfirmed(search, finding))
      return true;
  return false;
}

/* Has the probes report these points again, as another input may reach them by itself. */
static void forget_unconfirmed(Search *search, const Entry *entry) {
  pthread_mutex_lock(&search->lock);
  vec_each (finding, &entry->news) {
    if (!is_unconfirmed(search, finding) || search->doubts[finding->point] == DOUBT_LIMIT)
      continue;
    search->doubts[finding->point]++;
    search->maps[finding->point] &= (uint8_t)~(1 << SEEN_ANY);
    for (unsigned map = 0; map < SEEN_FAULT; map++)
      if (pwrite(search->seen.descriptor, "", 1, (off_t)probe_seen_index(finding->feature, map)) !=
          1)
        break;
  }
  pthread_mutex_unlock(&search->lock);
}

/* After a confirmation: runs its input twice more in the probe, where it should go the same way. */
static void check_reruns(Worker *worker, const Bytes *input) {
  enum { TOLERANCE = 4 }; /* one in so many may differ: lazy set-up in a library is harmless */
  Search *search = worker->search;
  if (search->options.launch->delivery == DELIVERY_HARNESS || search->must_fork ||
      worker->bypasses.count)
    return;
  const Job *fresh = executor_job(worker->fresh, 0);
  ProbeArea *area = &executor_channel(worker->probe)->probe;
  Error ignored;
  executor_add(worker->probe, input->items, input->count);
  if (executor_add(worker->probe, input->items, input->count)) {
    area->list_all = true;
    executor_run(worker->probe, 0, &ignored);
    area->list_all = false;
    const Job *again = executor_job(worker->probe, 1);
    search->reruns_checked++;
    search->reruns_differing += again->ending != ENDING_NONE &&
                                (again->ending != fresh->ending || again->code != fresh->code ||
                                 again->finding_count != fresh->finding_count);
  }
  executor_clear(worker->probe);
  search->must_fork |= search->reruns_differing * TOLERANCE > search->reruns_checked;
}

/* A repaired input is no longer the one that the user gave. */
static void confirm_repaired(Worker *worker, Bytes *input, Source source) {
  uint64_t before = hash_bytes(input->items, input->count);
  if (source == SOURCE_GIVEN && worker->bypasses.count)
    seeds_confirm(worker, input, source);
  checksums_repair(worker, input);
  seeds_confirm(worker, input,
                hash_bytes(input->items, input->count) == before ? source : SOURCE_SEARCH);
  check_reruns(worker, input);
}

static void settle(Worker *worker, Entry *entry) {
  Search *search = worker->search;
  Bytes whole = {0};
  vec_append(&whole, entry->input.items, entry->input.count);
  if (!search->halt)
    trim_entry(worker, entry);
  if (entry->input.count < whole.count && has_unconfirmed(search, entry))
    confirm_repaired(worker, &entry->input, entry->origin.source);
  if (has_unconfirmed(search, entry))
    confirm_repaired(worker, &whole, entry->origin.source);
  if (has_unconfirmed(search, entry))
    checksums_doubt(worker);
  forget_unconfirmed(search, entry);
  vec_free(&whole);
  if (labels_are_all_news(search, entry)) /* it leads to no new code */
    entry->rank = RANK_CONTEXT;
  schedule_add(worker, entry);
}

void seeds_settle(Worker *worker) {
  for (size_t i = 0; i < worker->arrivals.count; i++) /* trimming may add more */
    settle(worker, worker->arrivals.items[i]);
  worker->arrivals.count = 0;
  faults_settle(worker);
}

void seeds_minimise(Search *search) {
  /* A file costs a fuzzer as much as this many bytes do; one that the program refuses, more. */
  const double file_cost = 200, invalid_cost = 1.25;
  CoverSet *sets = memory_new(search->seeds.count, sizeof *sets);
  for (size_t i = 0; i < search->seeds.count; i++) {
    const Seed *seed = &search->seeds.items[i];
    sets[i] = (CoverSet){.elements = &seed->points,
                         .cost = (file_cost + seed->size) * (seed->is_valid ? 1 : invalid_cost),
                         .is_chosen = seed->source != SOURCE_SEARCH};
  }
  vec_each (number, &search->target_seeds)
    if (*number)
      sets[*number - 1].is_chosen = true;
  cover_choose(sets, search->seeds.count, search->point_count);
  for (size_t i = 0; i < search->seeds.count; i++) {
    Seed *seed = &search->seeds.items[i];
    if (sets[i].is_chosen || seed->is_dropped)
      continue;
    output_remove_input(search->options.output, OUTPUT_SEEDS, &seed->name);
    vec_free(&seed->points);
    seed->is_dropped = true;
    search->status.seeds--;
  }
  free(sets);
}
