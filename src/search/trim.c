/* Shortens an entry while the probe still sees what was new in it. Its parent was short already, so
 * a few runs do: first at its end, and then without the parts that a trace shows it to have.
 *
 * Names are all made the same on the way. Two that must differ are easy to come by, while two that
 * must agree are not, and fragments of different entries then agree wherever they meet. */
#include "concolic/names.h"
#include "search/checksums.h"
#include "solver/candidate.h"

enum { CUT_LIMIT = 24, TURN_LIMIT = 6, BLOCK_COUNT = 4 };

typedef struct {
  uint32_t offset, size;
  bool is_name; /* the plainest name takes its place */
} Cut;

typedef Vec(Cut) Cuts;

static void want(Worker *worker, const Findings *news) {
  ProbeArea *area = &executor_channel(worker->probe)->probe;
  uint32_t count = (uint32_t)MIN(news->count, WANTED_LIMIT);
  for (uint32_t i = 0; i < count; i++)
    area->wanted[i] = news->items[i * news->count / count];
  area->wanted_count = count;
}

/* Starts a candidate of the whole entry, and returns its focus. */
static uint32_t begin_candidate(Worker *worker, const Entry *entry) {
  candidate_set(&worker->candidate, entry->input.items, entry->input.count);
  return (uint32_t)MIN(entry->origin.focus, entry->input.count);
}

/* Tries the candidate with a cut made, and moves `*focus` along. */
static bool try_cut(Worker *worker, Cut cut, uint32_t *focus) {
  uint32_t offset = cut.offset + cut.is_name, size = cut.size - cut.is_name;
  if (cut.is_name)
    worker->candidate.items[cut.offset] = FILLER_LETTER;
  lengths_shrink(&worker->spans, &worker->candidate, offset, size);
  candidate_replace(&worker->candidate, offset, size, NULL, 0);
  if (*focus > offset)
    *focus = MAX(*focus, offset + size) - size;
  return batch_add(worker, (Origin){.technique = TECHNIQUE_TRIM, .focus = *focus});
}

static bool was_kept(const Worker *worker, uint32_t index) {
  const Job *job = executor_job(worker->probe, index);
  return job->ending != ENDING_NONE && job->kept;
}

/* Makes the shortest input of the batch that kept the news the entry's; of equals, the last. */
static bool adopt_shortest(Worker *worker, Entry *entry) {
  const Job *best = NULL;
  for (uint32_t i = 0; i < executor_count(worker->probe); i++) {
    const Job *job = executor_job(worker->probe, i);
    if (was_kept(worker, i) && (!best || job->size <= best->size)) {
      best = job;
      entry->origin.focus = worker->origins[i].focus;
    }
  }
  if (best) {
    candidate_set(&entry->input, executor_input(worker->probe, best), best->size);
    entry->is_valid = job_is_valid(best);
    entry->nanoseconds = MIN(entry->nanoseconds, best->nanoseconds);
  }
  batch_clear(worker);
  return best;
}

/* Most often nothing after the change matters, or only the next few bytes. */
static void cut_end(Worker *worker, Entry *entry) {
  uint32_t size = (uint32_t)entry->input.count, end = MAX(MIN(entry->origin.focus, size), 1);
  for (uint32_t round = 0; round < 2; round++) {
    for (uint32_t kept = round; end + kept < size && (round || !kept); kept = kept * 3 + 1) {
      uint32_t focus = begin_candidate(worker, entry);
      try_cut(worker, (Cut){end + kept, size - end - kept, false}, &focus);
    }
    batch_run(worker);
    if (adopt_shortest(worker, entry))
      return;
  }
}

static int larger_first(const void *first, const void *second) {
  const Cut *a = first, *b = second;
  return a->size != b->size       ? (a->size < b->size) - (a->size > b->size)
         : a->offset != b->offset ? (a->offset < b->offset) - (a->offset > b->offset)
                                  : b->is_name - a->is_name;
}

static int later_first(const void *first, const void *second) {
  const Cut *a = first, *b = second;
  return (a->offset < b->offset) - (a->offset > b->offset);
}

static bool overlaps(const Cuts *cuts, Cut cut) {
  vec_each (other, cuts)
    if (cut.offset < other->offset + other->size && other->offset < cut.offset + cut.size)
      return true;
  return false;
}

/* Tries each cut, and then ever more of those that the entry can bear. */
static void make_cuts(Worker *worker, Entry *entry, const Cuts *cuts) {
  uint32_t count = 0, focus;
  for (; count < cuts->count; count++) {
    focus = begin_candidate(worker, entry);
    if (!try_cut(worker, cuts->items[count], &focus))
      break;
  }
  batch_run(worker);
  Cuts borne = {0};
  for (uint32_t i = 0; i < count; i++)
    if (was_kept(worker, i) && !overlaps(&borne, cuts->items[i]))
      vec_push(&borne, cuts->items[i]);
  if (borne.count > 1) {
    vec_sort(&borne, later_first);
    batch_clear(worker);
    focus = begin_candidate(worker, entry);
    vec_each (cut, &borne)
      try_cut(worker, *cut, &focus);
    batch_run(worker);
  }
  adopt_shortest(worker, entry);
  vec_free(&borne);
}

static void add_names(const Worker *worker, Cuts *cuts) {
  const uint8_t *input = worker->trace.input.items;
  Names names;
  names_find(&worker->trace, worker->search->sites, &names);
  for (const Name *name = names.items; name < names.items + names.count; name++)
    if (input[name->offset] > '9' && (name->size > 1 || input[name->offset] != FILLER_LETTER))
      vec_push(cuts, (Cut){name->offset, name->size, true});
}

/* The largest, less those that differ from another by little. */
static void add_turns(Worker *worker, Cuts *cuts, size_t limit) {
  enum { SLACK = 1 };
  Cuts turns = {0};
  fragments_find_places(&worker->trace, &worker->places, &worker->slots);
  vec_each (place, &worker->places)
    if (place->end > place->offset + 2)
      vec_push(&turns, (Cut){place->offset, place->end - place->offset, false});
  vec_sort(&turns, larger_first);
  const Cut *last = NULL;
  for (size_t i = 0; i < turns.count && limit; i++) {
    const Cut *turn = &turns.items[i];
    if (last && last->size == turn->size && last->offset - turn->offset <= SLACK) {
      last = turn;
      continue;
    }
    vec_push(cuts, *(last = turn));
    limit--;
  }
  vec_free(&turns);
}

static void add_blocks(size_t size, Cuts *cuts, size_t count) {
  enum { SMALLEST = 4 };
  uint32_t block = (uint32_t)MAX((size + count - 1) / count, SMALLEST);
  for (uint32_t offset = 0; offset < size && size > block; offset += block)
    vec_push(cuts, (Cut){offset, (uint32_t)MIN(block, size - offset), false});
}

/* Traces the entry, to learn its lengths and its parts. */
static bool study(Worker *worker, const Entry *entry) {
  begin_candidate(worker, entry);
  worker->spans.count = 0;
  if (!checksums_trace_repaired(worker, &worker->candidate) ||
      worker->candidate.count != entry->input.count)
    return false;
  lengths_find(&worker->trace, &worker->spans);
  return true;
}

static void cut_parts(Worker *worker, Entry *entry, bool is_thorough) {
  Cuts cuts = {0};
  worker->spans.count = 0;
  if ((is_thorough || worker->search->has_lengths) && study(worker, entry)) {
    add_turns(worker, &cuts, TURN_LIMIT);
    add_names(worker, &cuts);
  }
  add_blocks(entry->input.count, &cuts, BLOCK_COUNT);
  vec_sort(&cuts, larger_first);
  cuts.count = MIN(cuts.count, CUT_LIMIT);
  make_cuts(worker, entry, &cuts);
  vec_free(&cuts);
}

void trim_entry(Worker *worker, Entry *entry) {
  const double worth_another_round = 0.6;
  enum { SHORT_ENOUGH = 24 };
  if (entry->is_trimmed || !entry->news.count || entry->faults)
    return;
  entry->is_trimmed = true;
  want(worker, &entry->news);
  worker->spans.count = 0;
  if (worker->search->has_lengths)
    study(worker, entry);
  cut_end(worker, entry);
  size_t before;
  do {
    before = entry->input.count;
    cut_parts(worker, entry, entry->rank <= RANK_PROGRESS);
  } while (entry->input.count > SHORT_ENOUGH &&
           (double)entry->input.count < worth_another_round * (double)before);
  want(worker, &(Findings){0});
}
