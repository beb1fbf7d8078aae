/* Shortens an entry while the probe still sees what was new in it. Its parent was short already, so
 * a few runs do: first at its end, then in blocks. */
#include "search/draft.h"
#include "search/internal.h"

enum { BLOCK_COUNT_LIMIT = 16 };

static void want(Worker *worker, const Findings *news) {
  ProbeArea *area = &executor_channel(worker->probe)->probe;
  uint32_t count = (uint32_t)MIN(news->count, WANTED_LIMIT);
  for (uint32_t i = 0; i < count; i++)
    area->wanted[i] = news->items[i * news->count / count];
  area->wanted_count = count;
}

static bool try_draft(Worker *worker, const Entry *entry) {
  uint32_t focus = (uint32_t)MIN(entry->origin.focus, worker->draft.count);
  return batch_add(worker, (Origin){.technique = TECHNIQUE_TRIM, .focus = focus});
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
    uint32_t shared = 0, removed = (uint32_t)entry->input.count - best->size;
    while (shared < best->size && input[shared] == entry->input.items[shared])
      shared++;
    if (entry->origin.focus > shared)
      entry->origin.focus = MAX(shared + removed, entry->origin.focus) - removed;
    draft_set(&entry->input, input, best->size);
    entry->is_valid = best->ending == ENDING_EXITED && !best->code && !best->complained;
    entry->nanoseconds = MIN(entry->nanoseconds, best->nanoseconds);
  }
  batch_clear(worker);
  return best;
}

/* Most often nothing after the change matters, or only the next few bytes. */
static void cut_end(Worker *worker, Entry *entry) {
  size_t size = entry->input.count, focus = MIN(entry->origin.focus, size);
  for (int round = 0; round < 2; round++) {
    for (size_t kept = round; focus + kept < size && (round || !kept); kept = kept * 3 + 1) {
      draft_set(&worker->draft, entry->input.items, focus + kept);
      try_draft(worker, entry);
    }
    batch_run(worker);
    if (adopt_shortest(worker, entry))
      return;
  }
}

/* Tries the input without each block, and then without ever more of those that it can spare. */
static void remove_blocks(Worker *worker, Entry *entry, size_t block) {
  const Bytes *input = &entry->input;
  uint32_t count = 0, spare[BLOCK_COUNT_LIMIT], spare_count = 0;
  for (; count < BLOCK_COUNT_LIMIT && count * block < input->count; count++) {
    draft_set(&worker->draft, input->items, input->count);
    draft_replace(&worker->draft, count * block, block, NULL, 0);
    if (!try_draft(worker, entry))
      break;
  }
  batch_run(worker);
  for (uint32_t i = count; i--;)
    if (was_kept(worker, i))
      spare[spare_count++] = i;
  if (spare_count > 1) {
    batch_clear(worker);
    draft_set(&worker->draft, input->items, input->count);
    for (uint32_t i = 0; i < spare_count; i++) {
      draft_replace(&worker->draft, spare[i] * block, block, NULL, 0);
      try_draft(worker, entry);
    }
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
