/* Shortens an entry while the probe still sees what was new in it. Its parent was short already, so
 * a few runs do: first at its end, then in blocks. */
#include "search/checksums.h"
#include "search/draft.h"

enum { BLOCK_COUNT_LIMIT = 16 };

static void want(Worker *worker, const Findings *news) {
  ProbeArea *area = &executor_channel(worker->probe)->probe;
  uint32_t count = (uint32_t)MIN(news->count, WANTED_LIMIT);
  for (uint32_t i = 0; i < count; i++)
    area->wanted[i] = news->items[i * news->count / count];
  area->wanted_count = count;
}

/* In a format with lengths in it, those must be known before anything can be removed. */
static void find_lengths(Worker *worker, const Entry *entry) {
  worker->spans.count = 0;
  if (!worker->search->has_lengths)
    return;
  draft_set(&worker->draft, entry->input.items, entry->input.count);
  if (checksums_trace_repaired(worker, &worker->draft) && worker->draft.count == entry->input.count)
    lengths_find(&worker->trace, &worker->spans);
}

/* Starts a draft of the whole entry, and returns its focus. */
static uint32_t begin_draft(Worker *worker, const Entry *entry) {
  draft_set(&worker->draft, entry->input.items, entry->input.count);
  return (uint32_t)MIN(entry->origin.focus, entry->input.count);
}

/* Tries the draft without a stretch, and moves `*focus` along. */
static bool try_without(Worker *worker, size_t offset, size_t size, uint32_t *focus) {
  size = MIN(size, worker->draft.count - offset);
  lengths_shrink(&worker->spans, &worker->draft, offset, size);
  draft_replace(&worker->draft, offset, size, NULL, 0);
  if (*focus > offset)
    *focus = (uint32_t)(MAX(*focus, offset + size) - size);
  return batch_add(worker, (Origin){.technique = TECHNIQUE_TRIM, .focus = *focus});
}

static bool was_kept(const Worker *worker, uint32_t index) {
  const Job *job = executor_job(worker->probe, index);
  return job->ending != ENDING_NONE && job->kept;
}

/* Makes the shortest input of the batch that kept the news the entry's. */
static bool adopt_shortest(Worker *worker, Entry *entry) {
  const Job *best = NULL;
  for (uint32_t i = 0; i < executor_count(worker->probe); i++) {
    const Job *job = executor_job(worker->probe, i);
    if (was_kept(worker, i) && job->size < (best ? best->size : entry->input.count))
      best = job;
  }
  if (best) {
    const uint8_t *input = executor_input(worker->probe, best);
    entry->origin.focus = worker->origins[best - executor_job(worker->probe, 0)].focus;
    draft_set(&entry->input, input, best->size);
    entry->is_valid = best->ending == ENDING_EXITED && !best->code && !best->complained;
    entry->nanoseconds = MIN(entry->nanoseconds, best->nanoseconds);
  }
  batch_clear(worker);
  return best;
}

/* Most often nothing after the change matters, or only the next few bytes. */
static void cut_end(Worker *worker, Entry *entry) {
  find_lengths(worker, entry);
  size_t size = entry->input.count, end = MIN(entry->origin.focus, size);
  for (int round = 0; round < 2; round++) {
    for (size_t kept = round; end + kept < size && (round || !kept); kept = kept * 3 + 1) {
      uint32_t focus = begin_draft(worker, entry);
      try_without(worker, end + kept, SIZE_MAX, &focus);
    }
    batch_run(worker);
    if (adopt_shortest(worker, entry))
      return;
  }
}

/* Tries the input without each block, and then without ever more of those that it can spare. */
static void remove_blocks(Worker *worker, Entry *entry, size_t block) {
  const Bytes *input = &entry->input;
  find_lengths(worker, entry);
  uint32_t count = 0, spare[BLOCK_COUNT_LIMIT], spare_count = 0;
  for (; count < BLOCK_COUNT_LIMIT && count * block < input->count; count++) {
    uint32_t focus = begin_draft(worker, entry);
    if (!try_without(worker, count * block, block, &focus))
      break;
  }
  batch_run(worker);
  for (uint32_t i = count; i--;)
    if (was_kept(worker, i))
      spare[spare_count++] = i;
  if (spare_count > 1) {
    batch_clear(worker);
    uint32_t focus = begin_draft(worker, entry);
    for (uint32_t i = 0; i < spare_count; i++)
      try_without(worker, spare[i] * block, block, &focus);
    batch_run(worker);
  }
  adopt_shortest(worker, entry);
}

void trim_entry(Worker *worker, Entry *entry) {
  if (entry->is_trimmed || !entry->news.count || entry->faults)
    return;
  entry->is_trimmed = true;
  want(worker, &entry->news);
  if (KNOB(CUT, 1))
  cut_end(worker, entry);
  size_t parts = entry->rank <= RANK_PROGRESS ? (size_t)KNOB(PARTS, 8) : (size_t)KNOB(PARTS2, 4);
  for (size_t before = SIZE_MAX; parts && entry->input.count > 8 && entry->input.count < before * 0.7;) {
    before = entry->input.count;
    remove_blocks(worker, entry, (before + parts - 1) / parts);
  }
  want(worker, &(Findings){0});
}
