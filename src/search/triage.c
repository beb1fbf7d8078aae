/* Decides what a run's findings are worth. */
#include "search/internal.h"
#include "search/labels.h"

static Rank rank_finding(Search *search, const Finding *finding) {
  if (finding->point == search->point_count)
    return finding->map == SEEN_CLEAN || finding->map == SEEN_VALID ? RANK_TABLE : RANK_NONE;
  if (labels_is_label(search, finding->point) &&
      (finding->map != SEEN_ANY || search->covered[finding->point]))
    return RANK_NONE;
  uint8_t bit = (uint8_t)(1 << finding->map);
  bool is_new_point = !(search->maps[finding->point] & bit) &&
                      !(atomic_fetch_or(&search->maps[finding->point], bit) & bit);
  switch (finding->map) {
  case SEEN_ANY:
    return is_new_point ? RANK_POINT : finding->before ? RANK_NONE : RANK_REST;
  case SEEN_FAULT:
    return is_new_point && !search->covered[finding->point] ? RANK_PROGRESS : RANK_NONE;
  default:
    if (is_new_point)
      return finding->map == SEEN_CLEAN ? RANK_POINT : RANK_PROGRESS;
    return finding->before ? RANK_REST : RANK_CONTEXT;
  }
}

/* Keeps the findings that an entry of this rank is for, the most telling first. */
static void choose_news(const Findings *findings, const uint8_t *ranks, Entry *entry) {
  Rank least = MAX(entry->rank, RANK_PROGRESS);
  for (Rank rank = entry->rank; rank <= least; rank++)
    for (size_t i = 0; i < findings->count; i++)
      if (ranks[i] == rank)
        vec_push(&entry->news, findings->items[i]);
}

static uint32_t distance_to_targets(const Search *search, const Findings *findings) {
  uint32_t nearest = MODEL_NONE;
  for (size_t i = 0; i < search->options.target_count; i++)
    vec_each (finding, findings)
      if (finding->point < search->outcome_count)
        nearest = MIN(nearest, search->options.targets[i].distances.items[finding->point]);
  return nearest;
}

static void keep_word(Search *search, const Entry *entry) {
  Origin origin = entry->origin;
  if (origin.word < 2 || origin.word > origin.focus || origin.focus > entry->input.count)
    return;
  pthread_mutex_lock(&search->lock);
  dictionary_add(&search->solved, entry->input.items + origin.focus - origin.word, origin.word,
                 false);
  pthread_mutex_unlock(&search->lock);
}

static bool needs_confirming(const Search *search, const Entry *entry) {
  vec_each (finding, &entry->news)
    if (finding->map == SEEN_ANY && !search->covered[finding->point])
      return entry->rank == RANK_POINT;
  return false;
}

static void admit(Worker *worker, Entry *entry) {
  static const double rewards[RANK_NONE] = {[RANK_POINT] = 0.5, [RANK_PROGRESS] = 0.1};
  Search *search = worker->search;
  bool is_seed = needs_confirming(search, entry);
  if (entry->news.count)
    worker->reward += is_seed ? 1 : rewards[entry->rank];
  if (entry->origin.technique == TECHNIQUE_TOKEN
          ? entry->rank <= RANK_PROGRESS || entry->rank == RANK_TABLE
          : entry->rank <= RANK_PROGRESS && entry->news.count)
    keep_word(search, entry);
  search->finds_by[entry->origin.technique] += is_seed;
  if (is_seed)
    vec_push(&worker->arrivals, entry);
  else
    schedule_add(worker, entry);
}

/* Much of a program works only when an input has several things in it at once. No feature tells
 * of an input on its way there, so the one that keeps most functions busy is kept for that. */
static void consider_richness(Worker *worker, const Job *job, Origin origin) {
  const int64_t bytes_per_region = 8;
  Search *search = worker->search;
  int64_t richness = job->breadth * bytes_per_region - job->size;
  if (!job_is_valid(job) || richness <= search->richness + bytes_per_region)
    return;
  search->richness = richness;
  Entry entry = {.origin = origin,
                 .rank = RANK_PROGRESS,
                 .is_valid = true,
                 .is_trimmed = true,
                 .is_rich = true,
                 .distance = MODEL_NONE};
  vec_append(&entry.input, executor_input(worker->probe, job), job->size);
  schedule_add(worker, memory_copy(&entry, sizeof entry));
}

static bool faults_at_new_point(const Search *search, const Findings *findings) {
  vec_each (finding, findings)
    if (finding->point < search->point_count && !(search->maps[finding->point] & 1 << SEEN_FAULT))
      return true;
  return false;
}

void triage_job(Worker *worker, const Job *job, Origin origin) {
  consider_richness(worker, job, origin);
  if (!job->finding_count && !origin.follow && !job_faulted(job))
    return;
  Search *search = worker->search;
  const Findings *findings = executor_findings(worker->probe, job, search->point_count + 1);
  const uint8_t *input = executor_input(worker->probe, job);
  uint8_t *ranks = memory_new(findings->count, sizeof *ranks);
  Entry entry = {.origin = origin,
                 .rank = RANK_NONE,
                 .is_valid = job_is_valid(job),
                 .faults = job_faulted(job),
                 .is_trimmed = origin.source != SOURCE_SEARCH,
                 .nanoseconds = search->options.repeatable ? 0 : job->nanoseconds,
                 .distance = distance_to_targets(search, findings)};
  if (job_faulted(job))
    faults_note(worker, job, input, faults_at_new_point(search, findings));
  for (size_t i = 0; i < findings->count; i++) {
    ranks[i] = (uint8_t)rank_finding(search, &findings->items[i]);
    entry.rank = MIN(entry.rank, ranks[i]);
  }
  if (origin.follow && entry.rank > RANK_PROGRESS)
    entry.rank = RANK_PROGRESS;
  else if (entry.rank != RANK_NONE)
    choose_news(findings, ranks, &entry);
  entry.is_trimmed |= origin.follow && entry.rank != RANK_POINT;
  free(ranks);

  if (entry.rank == RANK_NONE || job->ending == ENDING_TIMED_OUT) {
    vec_free(&entry.news);
    return;
  }
  vec_append(&entry.input, input, job->size);
  admit(worker, memory_copy(&entry, sizeof entry));
}
