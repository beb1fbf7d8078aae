/* The first inputs: a few that every program gets, and the user's. */
#include "base/file.h"
#include "search/labels.h"
#include "solver/candidate.h"

enum { START_COUNT = 6 };

/* Text and binary, short and long. Random bytes can be told apart when they turn up elsewhere. */
static void candidate_start(Worker *worker, unsigned number) {
  static const struct {
    uint16_t size;
    int16_t byte; /* or -1 for random ones */
  } starts[START_COUNT] = {{64, FILLER_LETTER}, {64, 0}, {512, 0}, {64, -1}, {512, -1}, {0, 0}};
  size_t size = MIN(starts[number].size, worker->search->options.launch->limits.max_size);
  vec_resize(&worker->candidate, size);
  vec_each (byte, &worker->candidate)
    *byte = (uint8_t)(starts[number].byte < 0 ? 1 + random_below(&worker->random, 255)
                                              : (uint32_t)starts[number].byte);
}

/* Messages that come before the program looks at its input say nothing about that. */
void start_calibrate(Search *search) {
  enum { ROUTINE_LIMIT = 64 };
  Worker *worker = search->workers.items[0];
  Channel *channel = executor_channel(worker->tracer);
  candidate_start(worker, 0);
  for (; channel->routine_messages < ROUTINE_LIMIT; channel->routine_messages++) {
    const Trace *trace = &worker->trace;
    if (!expand_trace(worker, &worker->candidate) || !trace->job.complained)
      break;
    size_t first = 0;
    while (first < trace->events.count && trace->events.items[first].kind == EVENT_OPERANDS)
      first++;
    if (first < trace->clean_count || first == trace->events.count)
      break;
  }
  vec_each (each, &search->workers) {
    executor_channel((*each)->probe)->routine_messages = channel->routine_messages;
    executor_channel((*each)->fresh)->routine_messages = channel->routine_messages;
    executor_channel((*each)->tracer)->routine_messages = channel->routine_messages;
  }
}

/* Some formats begin far into the file, and a size that is the difference of two pointers cannot be
 * solved for. These count only if they show something that the short ones do not. */
static void offer_long_starts(Worker *worker) {
  static const size_t sizes[] = {4096, 65536};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    worker->candidate.count = 0;
    candidate_fill(&worker->candidate, 0, 0, sizes[i]);
    batch_offer(worker, (Origin){.technique = TECHNIQUE_START});
  }
}

void start_from_nothing(Worker *worker) {
  for (unsigned number = 0; number < START_COUNT; number++) {
    candidate_start(worker, number);
    batch_offer(worker, (Origin){.technique = TECHNIQUE_START, .follow = true});
  }
  offer_long_starts(worker);
  batch_flush(worker);
  seeds_settle(worker);
}

/* An earlier run's seeds all count, whether or not another covers the same. */
static void take_up_seed(Worker *worker, const char *path) {
  Search *search = worker->search;
  size_t number = search->seeds.count;
  seeds_confirm(worker, &worker->candidate, SOURCE_OUTPUT);
  if (number < search->seeds.count)
    search->seeds.items[number].path = text_copy(path);
}

static bool is_interrupted(const Search *search) {
  return search->options.interrupted && *search->options.interrupted;
}

static bool import_file(Worker *worker, const InputFile *file, Source source, Error *error) {
  if (!file_read(file->path, &worker->candidate, error))
    return false;
  if (source == SOURCE_OUTPUT)
    take_up_seed(worker, file->path);
  batch_offer(worker, (Origin){.technique = TECHNIQUE_START, .source = source});
  if (!executor_count(worker->probe))
    seeds_settle(worker);
  return true;
}

/* What an earlier run's seeds cover is no news in a given input, so that needs a count of its own.
 */
static bool count_given(Search *search, const InputFiles *files, Error *error) {
  double *hits = memory_new(search->outcome_count + 1, sizeof *hits);
  Bytes input = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < files->count && !is_interrupted(search); i++)
    ok = file_read(files->items[i].path, &input, error) &&
         search_count_hits(search, &(InputList){&input, 1, 1}, hits, error);
  search->status.outcomes_given = 0;
  for (uint32_t outcome = 0; outcome < search->outcome_count; outcome++)
    search->status.outcomes_given +=
        hits[outcome] && search->covered[outcome] && labels_is_branch(search, outcome);
  vec_free(&input);
  free(hits);
  return ok;
}

bool search_import(Search *search, InputFiles *files, Source source, Error *error) {
  Worker *worker = search->workers.items[0];
  bool ok = true;
  search->halt = false;
  search->run_limit = 0;
  uint64_t runs = search->runs;
  worker->is_importing = true;
  inputs_sort_by_size(files); /* so that the shortest to show something is the one that is traced */
  for (size_t i = 0; ok && i < files->count && !search->halt; i++) {
    ok = import_file(worker, &files->items[i], source, error);
    search->halt |= is_interrupted(search);
  }
  batch_flush(worker);
  seeds_settle(worker);
  if (ok && source == SOURCE_GIVEN && files->count && search->status.seeds_resumed)
    ok = count_given(search, files, error);
  worker->is_importing = false;
  search->runs = runs;
  if (search->has_failed)
    *error = search->error;
  return ok && !search->has_failed;
}
