/* For a verdict on a patch, the labelled search begins each turn anew from the seeds that come
 * nearest to the changed lines. Left alone, it would follow whatever is new anywhere in the
 * program.
 *
 * Each such seed is also tried once with its words at every length. A length that a loop has
 * counted cannot be solved for, and chance takes long to meet the one at which a new check is off
 * by one. */
#include "campaign/internal.h"

#include "corpus/repeats.h"

enum {
  STARTS_PER_TURN = 8,  /* each then gets a few visits in a turn of a second */
  COPY_LIMIT = 20000,   /* in a turn */
  SANITIZED_COPIES = 64 /* of each seed, the longest: a patch may have no check at all */
};

static uint32_t distance_of(SeedView seed, const Target *target) {
  uint32_t nearest = target->entry_distance;
  vec_each (point, seed.points)
    if (*point < target->distances.count)
      nearest = MIN(nearest, target->distances.items[*point]);
  return nearest;
}

/* Of the nearest seeds, the one that was taken least often, and of those the shortest. */
static size_t choose_seed(const Search *search, const Target *target, const Map *times_taken) {
  size_t best = 0;
  uint64_t best_rank = UINT64_MAX;
  for (size_t i = 0; i < search_seed_count(search); i++) {
    SeedView seed = search_seed(search, i);
    uint64_t rank = (uint64_t)MIN(distance_of(seed, target), UINT16_MAX) << 48 |
                    (uint64_t)MIN(map_get(times_taken, i), UINT16_MAX) << 32 | seed.size;
    best = rank < best_rank ? i : best;
    best_rank = MIN(rank, best_rank);
  }
  return best;
}

/* Copies are run without a pause, so they may take half a second, or a tenth of --runs. */
static size_t affordable_copies(const Campaign *campaign) {
  SearchStatus status = search_status(campaign->own.search);
  double runs = campaign->budget.runs ? (double)campaign->budget.runs / 10
                                      : (double)status.runs / MAX(status.seconds, 0.01) / 2;
  return (size_t)MIN(runs, COPY_LIMIT);
}

static void add_copies(Campaign *campaign, const Bytes *input, InputList *copies) {
  const Launch *launch = campaign->setting->launch;
  size_t first = copies->count;
  if (!launch->has_options) /* those are packed into the input's first bytes */
    repeats_add_each_length(input, launch->limits.max_size, affordable_copies(campaign), copies);
  for (size_t i = copies->count; i > first && copies->count - i < SANITIZED_COPIES; i--)
    crashes_sample(campaign->setting->crashes, copies->items[i - 1].items,
                   copies->items[i - 1].count);
}

bool focus_on_patch(Campaign *campaign, Error *error) {
  const SearchOptions *setting = campaign->setting;
  const Search *own = campaign->own.search;
  Labels *labels = &campaign->labels;
  if (!campaign->options.judges_patch || !setting->target_count || !search_seed_count(own))
    return true;
  InputList starts = {0}, copies = {0};
  bool ok = true;
  while (ok && starts.count < STARTS_PER_TURN && copies.count <= affordable_copies(campaign) / 2) {
    const Target *target = &setting->targets[labels->start_count++ % setting->target_count];
    size_t seed = choose_seed(own, target, &labels->times_taken);
    vec_push(&starts, (Bytes){0});
    ok = search_read_seed(own, seed, &vec_last(&starts), error);
    if (ok && !(*map_at(&labels->times_taken, seed))++)
      add_copies(campaign, &vec_last(&starts), &copies);
  }
  gather_credit(campaign, FINDER_LABELS);
  ok = ok && search_start_over(labels->party.search, &starts, &copies, error);
  input_list_free(&copies);
  input_list_free(&starts);
  return ok;
}
